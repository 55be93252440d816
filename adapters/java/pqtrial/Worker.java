package pqtrial;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import pqtrial.Adapter.Call;
import pqtrial.Adapter.Refused;
import pqtrial.Adapter.Unsupported;

/** Puts a Java library on trial: the worker's side of docs/protocol.md. */
public final class Worker {
  private static final Set<String> OPERATIONS =
      Set.of(
          ("keygen encaps decaps sign verify check export issue verify-cert"
                  + " sign-cms verify-cms encrypt-cms decrypt-cms")
              .split(" "));
  private static final Set<String> MEASURES = Set.of("", "time", "laps", "memory");

  private final Adapter adapter;
  private final Hello hello;
  private final Map<String, AutoCloseable> sessions = new HashMap<>();

  private Worker(Adapter adapter) throws Exception {
    this.adapter = adapter;
    this.hello = adapter.hello();
    for (Class<?> type : List.of(adapter.getClass(), Worker.class)) {
      CodeSource source = type.getProtectionDomain().getCodeSource();
      URL place = source == null ? null : source.getLocation();
      if (place != null && place.getProtocol().equals("file")) {
        hello.with("adapter", Path.of(place.toURI()));
      }
    }
  }

  /** Answers requests until the input ends. If the adapter cannot be made, the hello says why. */
  public static void serve(Callable<Adapter> makeAdapter) throws IOException {
    Wire wire = new Wire();
    Worker worker;
    try {
      worker = new Worker(makeAdapter.call());
    } catch (Exception | LinkageError error) {
      wire.write(new Frame().put("protocol", 1).put("error", error));
      wire.flush();
      System.exit(1);
      return;
    }
    wire.write(worker.hello.frame);
    for (Request request = wire.read(); request != null; request = wire.read()) {
      wire.write(worker.answer(request));
    }
    System.exit(0);
  }

  private Frame answer(Request request) {
    Frame reply;
    try {
      reply = request.op().equals("end") ? endSession(request) : run(request);
    } catch (Exception | LinkageError error) {
      reply = failure(error);
      if (error instanceof Refused refused && refused.data != null && request.has("session")) {
        reply.put("data", refused.data);
      }
    }
    if (request.route != null) {
      reply.put("route", request.route);
    }
    if (request.has("id")) {
      reply.put("id", request.text("id"));
    }
    String changed = request.changed().orElse(null);
    return changed == null ? reply : reply.put("changed", changed);
  }

  private Frame run(Request request) throws Exception {
    // An adapter may well take an operation that it has never heard of for the last of its list.
    if (!OPERATIONS.contains(request.op())) {
      throw new Unsupported("no such operation: " + request.op());
    }
    String measure = request.text("measure");
    if (!MEASURES.contains(measure)) {
      throw new Unsupported(
          measure.equals("leak") ? "Java has a garbage collector" : "no such measure: " + measure);
    }
    int count = request.has("repeat") ? Integer.parseInt(request.text("repeat")) : 1;
    if (count < 1) {
      throw new IllegalArgumentException("repeat must be 1 or more");
    }
    if (request.has("session")) {
      request.session = stateOf(request.text("session"));
    }
    Call call = adapter.prepare(request);
    return request.has("threads")
        ? inThreads(call, count, Integer.parseInt(request.text("threads")))
        : repeated(call, count, request);
  }

  private AutoCloseable stateOf(String session) throws Exception {
    if (hello.newSession == null) {
      throw new Unsupported("the adapter has no sessions");
    }
    if (!sessions.containsKey(session)) {
      sessions.put(session, hello.newSession.call());
    }
    return sessions.get(session);
  }

  private Frame endSession(Request request) throws Exception {
    AutoCloseable state = sessions.remove(request.text("session"));
    if (state != null) {
      state.close();
    }
    return success(Result.of(true));
  }

  private static Frame repeated(Call call, int count, Request request) throws Exception {
    return switch (request.text("measure")) {
      case "time" -> timed(call, count, request);
      case "laps" -> lapped(call, count, request);
      case "memory" -> {
        long before = allocated();
        Result result = all(call, count, request);
        long growth = allocated() - before;
        yield success(result).put("heap", growth / count);
      }
      default -> success(all(call, count, request));
    };
  }

  /** The last call's result, or the first refusal. */
  private static Result all(Call call, int count, Request request) throws Exception {
    boolean varies = request.has("vary");
    long first = varies ? Long.parseUnsignedLong(request.text("vary")) : 0;
    Result result = Result.of(true);
    for (int i = 0; i < count && result.accepted(); i++) {
      if (varies) {
        request.vary(first + i);
      }
      result = call.make();
    }
    return result;
  }

  private static Frame timed(Call call, int count, Request request) throws Exception {
    try (Scheduling thread = Scheduling.open()) {
      if (thread != null) {
        thread.start();
      }
      long started = System.nanoTime();
      Result result = all(call, count, request);
      long elapsed = System.nanoTime() - started;
      Map<String, Long> counters = thread == null ? Map.of() : thread.sinceStart();
      Frame reply = success(result).put("ns", elapsed);
      counters.forEach(reply::put);
      return reply;
    }
  }

  private static Frame lapped(Call call, int count, Request request) throws Exception {
    ByteBuffer laps = ByteBuffer.allocate(count * Long.BYTES).order(LITTLE_ENDIAN);
    ByteBuffer queuedLaps = ByteBuffer.allocate(laps.capacity()).order(LITTLE_ENDIAN);
    try (Scheduling thread = Scheduling.open()) {
      Call lap =
          () -> {
            long before = System.nanoTime();
            Result result = call.make();
            laps.putLong(System.nanoTime() - before);
            queuedLaps.putLong(thread == null ? 0 : thread.queuedSinceAsked());
            return result;
          };
      Frame reply = success(all(lap, count, request)).put("laps", laps.array());
      return thread == null ? reply : reply.put("queued-laps", queuedLaps.array());
    }
  }

  private static long allocated() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }

  private Frame inThreads(Call call, int count, int threads) throws Exception {
    CyclicBarrier start = new CyclicBarrier(threads);
    List<Frame> failures = Collections.synchronizedList(new ArrayList<>());
    Callable<List<Frame>> work =
        () -> {
          List<Frame> replies = new ArrayList<>();
          start.await();
          for (int i = 0; i < count; i++) {
            try {
              replies.add(success(call.make()));
            } catch (Exception | LinkageError error) {
              failures.add(failure(error));
            }
          }
          return replies;
        };
    List<Frame> all = new ArrayList<>();
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      for (Future<List<Frame>> replies : pool.invokeAll(Collections.nCopies(threads, work))) {
        all.addAll(replies.get());
      }
    } finally {
      pool.shutdown();
    }
    all.addAll(0, failures);
    return all.get(0).put("distinct", all.stream().map(Frame::content).distinct().count());
  }

  private static Frame success(Result result) {
    if (!result.accepted()) {
      throw new Refused("the library returned false");
    }
    Frame reply = new Frame().put("status", "ok");
    new TreeMap<>(result.outputs()).forEach(reply::put);
    return reply;
  }

  private Frame failure(Throwable error) {
    if (error instanceof Refused || error instanceof Unsupported) {
      String status = error instanceof Refused ? "refused" : "unsupported";
      return new Frame().put("status", status).put("reason", error.getMessage());
    }
    if (thrownByLibrary(error)) {
      return new Frame().put("status", "refused").put("reason", error);
    }
    error.printStackTrace();
    return new Frame().put("status", "error").put("reason", error);
  }

  /** Whether it comes from the library, or from a class of the JDK that the library called. */
  private boolean thrownByLibrary(Throwable error) {
    return error instanceof Exception
        && Arrays.stream(error.getStackTrace())
            .takeWhile(place -> hello.isLibrary(place) || isPlatform(place))
            .anyMatch(hello::isLibrary);
  }

  private static boolean isPlatform(StackTraceElement place) {
    return place.getModuleName() != null && place.getModuleName().startsWith("java.");
  }
}
