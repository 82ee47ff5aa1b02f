package io.civilizer.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;

/** Speaks the protocol message by message, which drivers do not let a test do. */
final class RawClient implements AutoCloseable {
  static final int VERSION_3 = 196_608;
  static final byte[] SYNC = message('S');

  final Socket socket;
  private final DataInputStream in;

  /** The content of BackendKeyData. */
  byte[] key = {};

  RawClient(ServedPostgres server) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), server.port);
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  static RawClient loggedIn(ServedPostgres server) throws IOException {
    RawClient client = new RawClient(server);
    assertThat(client.ask(startup("tester"))).containsExactly("R 0", "Z I");
    return client;
  }

  static byte[] startup(String user) {
    return packet(VERSION_3, "user", user, "");
  }

  /** A field is a string, a char for one byte, a short, an int, or bytes as they are. */
  static byte[] packet(Object... fields) {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    for (Object field : fields) {
      if (field instanceof String text) {
        body.write((text + "\0").getBytes(UTF_8));
      } else if (field instanceof Character letter) {
        body.writeByte(letter);
      } else if (field instanceof Short number) {
        body.writeShort(number);
      } else if (field instanceof Integer number) {
        body.writeInt(number);
      } else {
        body.write((byte[]) field);
      }
    }
    byte[] bytes = body.toByteArray();
    return Bytes.concat(Ints.toByteArray(bytes.length + 4), bytes);
  }

  static byte[] message(char type, Object... fields) {
    return Bytes.concat(new byte[] {(byte) type}, packet(fields));
  }

  static byte[] query(String sql) {
    return message('Q', sql);
  }

  static byte[] parse(String name, String sql) {
    return message('P', name, sql, (short) 0);
  }

  static byte[] bind(String portal, String statement) {
    return message('B', portal, statement, (short) 0, (short) 0, (short) 0);
  }

  static byte[] execute(String portal, int limit) {
    return message('E', portal, limit);
  }

  void send(byte[]... messages) throws IOException {
    socket.getOutputStream().write(Bytes.concat(messages));
  }

  /** Sends, and reads up to ReadyForQuery or the connection's end. */
  List<String> ask(byte[]... messages) throws IOException {
    if (messages.length > 0) {
      send(messages);
    }
    List<String> answers = new ArrayList<>();
    String answer;
    do {
      answer = next();
      answers.add(answer);
    } while (!answer.startsWith("Z") && !answer.equals("closed"));
    return answers;
  }

  int nextByte() throws IOException {
    return in.read();
  }

  /** The next message in short, passing over the statuses and the key. */
  String next() throws IOException {
    try {
      char type = (char) in.readUnsignedByte();
      byte[] body = in.readNBytes(in.readInt() - 4);
      if (type == 'K') {
        key = body;
      }
      return (type == 'S' || type == 'K') ? next() : (type + " " + content(type, body)).strip();
    } catch (EOFException | SocketException closed) {
      return "closed";
    }
  }

  private static String content(char type, byte[] body) {
    MessageFields fields = new MessageFields(body);
    return switch (type) {
      case 'Z', 'C', 'd' -> new String(body, UTF_8).replace("\0", "");
      case 'R' ->
          fields.int32() + " " + new String(body, 4, body.length - 4, UTF_8).replace('\0', ' ');
      case 'v' ->
          fields.int32()
              + " "
              + fields.int32()
              + " "
              + new String(body, 8, body.length - 8, UTF_8).replace('\0', ' ');
      case 'D' ->
          String.join("|", fields.list(() -> new String(requireNonNull(fields.value()), UTF_8)));
      case 'E', 'N' -> {
        List<String> parts = new ArrayList<>();
        for (int code = fields.int8(); code != 0; code = fields.int8()) {
          String value = fields.string();
          if ("SCP".indexOf(code) >= 0) {
            parts.add(value);
          }
        }
        yield String.join(" ", parts);
      }
      default -> "";
    };
  }

  /** The client can still read. */
  void closeOutput() throws IOException {
    socket.shutdownOutput();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
