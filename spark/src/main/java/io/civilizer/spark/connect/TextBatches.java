package io.civilizer.spark.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.connect.proto.LocalRelation;
import org.apache.spark.connect.proto.Relation;
import org.jspecify.annotations.Nullable;
import org.sparkproject.com.google.flatbuffers.FlatBufferBuilder;
import org.sparkproject.com.google.protobuf.ByteString;
import org.sparkproject.org.apache.arrow.flatbuf.Buffer;
import org.sparkproject.org.apache.arrow.flatbuf.FieldNode;
import org.sparkproject.org.apache.arrow.flatbuf.MessageHeader;
import org.sparkproject.org.apache.arrow.flatbuf.RecordBatch;
import org.sparkproject.org.apache.arrow.vector.ipc.ReadChannel;
import org.sparkproject.org.apache.arrow.vector.ipc.WriteChannel;
import org.sparkproject.org.apache.arrow.vector.ipc.message.IpcOption;
import org.sparkproject.org.apache.arrow.vector.ipc.message.MessageMetadataResult;
import org.sparkproject.org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.sparkproject.org.apache.arrow.vector.types.pojo.ArrowType;
import org.sparkproject.org.apache.arrow.vector.types.pojo.Field;
import org.sparkproject.org.apache.arrow.vector.types.pojo.Schema;

/**
 * Arrow streams whose columns are all text. Arrow's own vectors lie outside the heap and need a JVM
 * flag, which a BI tool cannot be asked for. A column is three buffers: a bit for each cell that is
 * not NULL, the cells' offsets, and their bytes.
 */
public final class TextBatches {
  private static final int ALIGNMENT = 8;

  private TextBatches() {}

  /**
   * A relation that holds the rows, which are UTF-8, in columns named {@code c0}, {@code c1} and so
   * on.
   */
  public static Relation relation(List<byte[][]> rows, int width) {
    ByteString.Output stream = ByteString.newOutput();
    try (WriteChannel out = new WriteChannel(Channels.newChannel(stream))) {
      MessageSerializer.serialize(
          out,
          new Schema(
              IntStream.range(0, width)
                  .mapToObj(index -> Field.nullable("c" + index, ArrowType.Utf8.INSTANCE))
                  .toList()));
      List<ByteBuffer> buffers =
          IntStream.range(0, width)
              .boxed()
              .flatMap(column -> buffers(Lists.transform(rows, row -> row[column])))
              .toList();
      ByteBuffer header = header(rows, buffers);
      MessageSerializer.writeMessageBuffer(out, header.remaining(), header);
      for (ByteBuffer buffer : buffers) {
        out.write(buffer);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return Relation.newBuilder()
        .setLocalRelation(LocalRelation.newBuilder().setData(stream.toByteString()))
        .build();
  }

  static List<Object[]> read(ByteString stream) {
    List<Object[]> rows = new ArrayList<>();
    try (InputStream bytes = stream.newInput();
        ReadChannel in = new ReadChannel(Channels.newChannel(bytes))) {
      for (MessageMetadataResult next = MessageSerializer.readMessage(in);
          next != null;
          next = MessageSerializer.readMessage(in)) {
        byte[] body = bytes.readNBytes(Math.toIntExact(next.getMessageBodyLength()));
        if (next.headerType() == MessageHeader.RecordBatch) {
          rows.addAll(rows((RecordBatch) next.getMessage().header(new RecordBatch()), body));
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return rows;
  }

  private static List<Object[]> rows(RecordBatch batch, byte[] body) {
    ByteBuffer numbers = ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN);
    Object[][] rows = new Object[(int) batch.length()][batch.nodesLength()];
    for (int column = 0; column < batch.nodesLength(); column++) {
      boolean isFull = batch.nodes(column).nullCount() == 0;
      int present = (int) batch.buffers(3 * column).offset();
      int offsets = (int) batch.buffers(3 * column + 1).offset();
      int texts = (int) batch.buffers(3 * column + 2).offset();
      for (int row = 0; row < rows.length; row++) {
        if (isFull || (body[present + row / 8] >> (row % 8) & 1) == 1) {
          int start = numbers.getInt(offsets + 4 * row);
          rows[row][column] =
              new String(body, texts + start, numbers.getInt(offsets + 4 * row + 4) - start, UTF_8);
        }
      }
    }
    return Arrays.asList(rows);
  }

  private static Stream<ByteBuffer> buffers(List<byte @Nullable []> cells) {
    ByteBuffer present = aligned(cells.size() / 8 + 1);
    ByteBuffer offsets = aligned(4 * cells.size() + 4).putInt(0);
    ByteBuffer texts =
        aligned(cells.stream().mapToInt(cell -> cell == null ? 0 : cell.length).sum());
    for (int row = 0; row < cells.size(); row++) {
      byte[] cell = cells.get(row);
      if (cell != null) {
        present.put(row / 8, (byte) (present.get(row / 8) | 1 << (row % 8)));
        texts.put(cell);
      }
      offsets.putInt(texts.position());
    }
    return Stream.of(present, offsets.clear(), texts.clear());
  }

  /** A flat buffer is built from its end. */
  private static ByteBuffer header(List<byte[][]> rows, List<ByteBuffer> buffers) {
    FlatBufferBuilder header = new FlatBufferBuilder();
    RecordBatch.startNodesVector(header, buffers.size() / 3);
    for (int back = buffers.size() / 3 - 1; back >= 0; back--) {
      int column = back;
      FieldNode.createFieldNode(
          header, rows.size(), rows.stream().filter(row -> row[column] == null).count());
    }
    int nodes = header.endVector();
    long length = buffers.stream().mapToLong(ByteBuffer::capacity).sum();
    long offset = length;
    RecordBatch.startBuffersVector(header, buffers.size());
    for (ByteBuffer buffer : Lists.reverse(buffers)) {
      offset -= buffer.capacity();
      Buffer.createBuffer(header, offset, buffer.capacity());
    }
    int places = header.endVector();
    RecordBatch.startRecordBatch(header);
    RecordBatch.addLength(header, rows.size());
    RecordBatch.addNodes(header, nodes);
    RecordBatch.addBuffers(header, places);
    return MessageSerializer.serializeMessage(
        header,
        MessageHeader.RecordBatch,
        RecordBatch.endRecordBatch(header),
        length,
        IpcOption.DEFAULT);
  }

  private static ByteBuffer aligned(int size) {
    return ByteBuffer.allocate((size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT)
        .order(ByteOrder.LITTLE_ENDIAN);
  }
}
