package io.civilizer.spark.connect;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.spark.connect.proto.AddArtifactsRequest;
import org.apache.spark.connect.proto.AnalyzePlanRequest;
import org.apache.spark.connect.proto.Command;
import org.apache.spark.connect.proto.CommonInlineUserDefinedFunction;
import org.apache.spark.connect.proto.ConfigRequest;
import org.apache.spark.connect.proto.ConfigResponse;
import org.apache.spark.connect.proto.DataType;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.FetchErrorDetailsRequest;
import org.apache.spark.connect.proto.InterruptRequest;
import org.apache.spark.connect.proto.JavaUDF;
import org.apache.spark.connect.proto.KeyValue;
import org.apache.spark.connect.proto.Plan;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.ReleaseSessionRequest;
import org.apache.spark.connect.proto.SQL;
import org.apache.spark.connect.proto.SparkConnectServiceGrpc;
import org.apache.spark.connect.proto.SubqueryAlias;
import org.apache.spark.connect.proto.UserContext;
import org.apache.spark.connect.proto.WithRelations;
import org.sparkproject.com.google.protobuf.ByteString;
import org.sparkproject.com.google.rpc.ErrorInfo;
import org.sparkproject.io.grpc.CallOptions;
import org.sparkproject.io.grpc.MethodDescriptor;
import org.sparkproject.io.grpc.Status;
import org.sparkproject.io.grpc.StatusRuntimeException;
import org.sparkproject.io.grpc.protobuf.StatusProto;

/** One session of Spark Connect. Thread-safe. */
public final class ConnectSession {
  private static final String CLIENT = "civilizer";
  private static final Duration FAREWELL = Duration.ofSeconds(2);
  private static final String WRAPPER = "Exception thrown in awaitResult";
  private static final String REDACTION = "spark.sql.redaction.string.regex";

  /**
   * Spark shows each request and plan on its pages and in its event log, with the options of its
   * reads.
   */
  private static final String SECRET_OPTIONS =
      "(?i:key: \"[^\"]*(?:password|uri)\"\\s+value: \".*\")|connection\\.uri=\\S+";

  final ConnectChannel cluster;
  private final String id = UUID.randomUUID().toString();
  private final UserContext user;
  private final String serverId;
  private final Set<String> functions = ConcurrentHashMap.newKeySet();

  /** The operations that the server could not be told to stop. */
  private final Set<String> orphans = ConcurrentHashMap.newKeySet();

  private volatile boolean gone;

  ConnectSession(ConnectChannel cluster, Cancellation cancellation) {
    this.cluster = cluster;
    user = UserContext.newBuilder().setUserId(cluster.address.user()).build();
    ConfigResponse before = redaction(cancellation);
    serverId = before.getServerSideSessionId();
    String redacted = before.getPairs(0).getValue();
    ConfigRequest.Set.Builder settings =
        ConfigRequest.Set.newBuilder()
            .addPairs(
                KeyValue.newBuilder()
                    .setKey(REDACTION)
                    .setValue(SECRET_OPTIONS + (redacted.isEmpty() ? "" : "|" + redacted)));
    cluster.settings.forEach(
        (key, value) -> settings.addPairs(KeyValue.newBuilder().setKey(key).setValue(value)));
    configure(ConfigRequest.Operation.newBuilder().setSet(settings), cancellation);
  }

  /** Runs SQL whose columns are all text, over relations that it knows by their names. */
  public RunningQuery query(
      String sql, Map<String, Relation> relations, Cancellation cancellation) {
    Relation query = Relation.newBuilder().setSql(SQL.newBuilder().setQuery(sql)).build();
    WithRelations.Builder named = WithRelations.newBuilder().setRoot(query);
    relations.forEach(
        (name, relation) ->
            named.addReferences(
                Relation.newBuilder()
                    .setSubqueryAlias(
                        SubqueryAlias.newBuilder().setAlias(name).setInput(relation))));
    return execute(
        Plan.newBuilder()
            .setRoot(
                relations.isEmpty()
                    ? query
                    : Relation.newBuilder().setWithRelations(named).build()),
        cancellation);
  }

  /** The columns that the cluster finds in a relation. */
  public List<DataType.StructField> describe(Relation relation, Cancellation cancellation) {
    return ask(
            SparkConnectServiceGrpc.getAnalyzePlanMethod(),
            AnalyzePlanRequest.newBuilder()
                .setSessionId(id)
                .setUserContext(user)
                .setClientObservedServerSideSessionId(serverId)
                .setSchema(
                    AnalyzePlanRequest.Schema.newBuilder()
                        .setPlan(Plan.newBuilder().setRoot(relation)))
                .build(),
            cancellation)
        .getSchema()
        .getSchema()
        .getStruct()
        .getFieldsList();
  }

  /**
   * Makes the first class a SQL function that gives text, unless it is one already. The others are
   * those that it uses.
   */
  public void define(String function, List<Class<?>> code, Cancellation cancellation) {
    if (functions.contains(function)) {
      return;
    }
    AddArtifactsRequest.Batch.Builder classes = AddArtifactsRequest.Batch.newBuilder();
    code.stream()
        .flatMap(host -> Stream.of(host.getNestMembers()))
        .forEach(member -> classes.addArtifacts(artifact(member)));
    ask(
        SparkConnectServiceGrpc.getAddArtifactsMethod(),
        AddArtifactsRequest.newBuilder()
            .setSessionId(id)
            .setUserContext(user)
            .setClientObservedServerSideSessionId(serverId)
            .setBatch(classes)
            .build(),
        cancellation);
    execute(
            Plan.newBuilder()
                .setCommand(
                    Command.newBuilder()
                        .setRegisterFunction(
                            CommonInlineUserDefinedFunction.newBuilder()
                                .setFunctionName(function)
                                .setDeterministic(true)
                                .setJavaUdf(
                                    JavaUDF.newBuilder()
                                        .setClassName(code.get(0).getName())
                                        .setOutputType(
                                            DataType.newBuilder()
                                                .setString(
                                                    DataType.String.getDefaultInstance()))))),
            cancellation)
        .toList();
    functions.add(function);
  }

  boolean isGone() {
    return gone;
  }

  /** Fails unless the server answers. */
  void ping(Cancellation cancellation) {
    redaction(cancellation);
  }

  /**
   * Stops an operation's jobs: now, or if the server is out of reach, before the next operation.
   */
  void interrupt(String operation) {
    if (tell(
        SparkConnectServiceGrpc.getInterruptMethod(),
        InterruptRequest.newBuilder()
            .setSessionId(id)
            .setUserContext(user)
            .setInterruptType(InterruptRequest.InterruptType.INTERRUPT_TYPE_OPERATION_ID)
            .setOperationId(operation)
            .build())) {
      orphans.remove(operation);
    } else {
      orphans.add(operation);
    }
  }

  void release() {
    tell(
        SparkConnectServiceGrpc.getReleaseSessionMethod(),
        ReleaseSessionRequest.newBuilder().setSessionId(id).setUserContext(user).build());
  }

  /** Throws {@link SessionGone}, if that is the cause. */
  CivilizerException explain(StatusRuntimeException failure) {
    if (String.valueOf(failure.getStatus().getDescription())
        .startsWith("[INVALID_HANDLE.SESSION_")) {
      gone = true;
      throw new SessionGone(cluster.address);
    }
    CivilizerException explained = SparkErrors.explain(withItsCause(failure), cluster.address);
    if (explained.state() == SqlState.CONNECTION_LOST) {
      cluster.reconnect();
    }
    return explained;
  }

  /** A subquery runs on a thread of its own. Spark then tells the cause only when it is asked. */
  private Status withItsCause(StatusRuntimeException failure) {
    Status status = failure.getStatus();
    if (!String.valueOf(status.getDescription()).startsWith(WRAPPER)) {
      return status;
    }
    try {
      ErrorInfo info =
          StatusProto.fromStatusAndTrailers(status, failure.getTrailers())
              .getDetails(0)
              .unpack(ErrorInfo.class);
      return call(
              SparkConnectServiceGrpc.getFetchErrorDetailsMethod(),
              FetchErrorDetailsRequest.newBuilder()
                  .setSessionId(id)
                  .setUserContext(user)
                  .setErrorId(info.getMetadataOrDefault("errorId", ""))
                  .build(),
              cluster.timeout,
              new Cancellation())
          .getErrorsList()
          .stream()
          .map(error -> error.getMessage())
          .filter(message -> !message.startsWith(WRAPPER))
          .findFirst()
          .map(status::withDescription)
          .orElse(status);
    } catch (IOException | RuntimeException untold) {
      return status;
    }
  }

  private RunningQuery execute(Plan.Builder plan, Cancellation cancellation) {
    orphans.forEach(this::interrupt);
    String operation = UUID.randomUUID().toString();
    return new RunningQuery(
        this,
        operation,
        new CallReplies<>(
            cluster.channel(),
            SparkConnectServiceGrpc.getExecutePlanMethod(),
            CallOptions.DEFAULT,
            ExecutePlanRequest.newBuilder()
                .setSessionId(id)
                .setUserContext(user)
                .setClientType(CLIENT)
                .setClientObservedServerSideSessionId(serverId)
                .setOperationId(operation)
                .setPlan(plan)
                .build()),
        cancellation);
  }

  private ConfigResponse redaction(Cancellation cancellation) {
    return configure(
        ConfigRequest.Operation.newBuilder()
            .setGetOption(ConfigRequest.GetOption.newBuilder().addKeys(REDACTION)),
        cancellation);
  }

  private ConfigResponse configure(
      ConfigRequest.Operation.Builder operation, Cancellation cancellation) {
    return ask(
        SparkConnectServiceGrpc.getConfigMethod(),
        ConfigRequest.newBuilder()
            .setSessionId(id)
            .setUserContext(user)
            .setOperation(operation)
            .build(),
        cancellation);
  }

  private <R, T> T ask(MethodDescriptor<R, T> method, R request, Cancellation cancellation) {
    try {
      return call(method, request, cluster.timeout, cancellation);
    } catch (StatusRuntimeException failure) {
      throw explain(failure);
    }
  }

  /**
   * Whether the server heard. In the end it drops by itself what belongs to a client that has gone.
   */
  private <R> boolean tell(MethodDescriptor<R, ?> method, R request) {
    try {
      call(method, request, FAREWELL, new Cancellation());
      return true;
    } catch (StatusRuntimeException | CivilizerException unheard) {
      return false;
    }
  }

  private <R, T> T call(
      MethodDescriptor<R, T> method, R request, Duration patience, Cancellation cancellation) {
    try (CallReplies<T> replies =
        new CallReplies<>(
            cluster.channel(), method, CallOptions.DEFAULT.withDeadlineAfter(patience), request)) {
      return requireNonNull(replies.next(cancellation::check));
    }
  }

  private static AddArtifactsRequest.SingleChunkArtifact artifact(Class<?> member) {
    String path = "/" + member.getName().replace('.', '/') + ".class";
    try (InputStream in = requireNonNull(member.getResourceAsStream(path))) {
      byte[] code = in.readAllBytes();
      CRC32 sum = new CRC32();
      sum.update(code);
      return AddArtifactsRequest.SingleChunkArtifact.newBuilder()
          .setName("classes" + path)
          .setData(
              AddArtifactsRequest.ArtifactChunk.newBuilder()
                  .setData(ByteString.copyFrom(code))
                  .setCrc(sum.getValue()))
          .build();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
