import fakelib.Library;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import pqtrial.Adapter;
import pqtrial.Hello;
import pqtrial.Request;
import pqtrial.Result;
import pqtrial.Worker;

/** Does what a request's `act` says, to test the SDK. test_sdks.py lists the acts. */
public final class Fake implements Adapter {
  private static volatile byte[] kept;
  private static int ended;
  private static boolean hasSessions;

  private static final class Transcript implements AutoCloseable {
    String text = "";

    @Override
    public void close() {
      ended++;
    }
  }

  public static void main(String[] arguments) throws Exception {
    hasSessions = arguments.length == 0;
    Worker.serve(
        () -> {
          if (!hasSessions && !arguments[0].equals("no-sessions")) {
            throw new NoClassDefFoundError(arguments[0]);
          }
          return new Fake();
        });
  }

  private static Result signature(Object text) {
    return Result.of("sig", text.toString().getBytes());
  }

  @Override
  public Hello hello() throws Exception {
    Hello hello = new Hello("fake", "1");
    return (hasSessions ? hello.sessions(Transcript::new) : hello)
        .packages("fakelib.")
        .file(Path.of(Library.class.getResource("Library.class").toURI()))
        .sets("ML-DSA-44")
        .can("ML-DSA", "pure context")
        .cannot("ML-KEM", "it only signs");
  }

  @Override
  public Call prepare(Request request) {
    if (request.text("act").equals("bad-key")) {
      Library.refuse();
    }
    AtomicInteger calls = new AtomicInteger();
    Result echo = Result.of("sig", request.bytes("msg"));
    return () -> {
      switch (request.text("act")) {
        case "print" -> System.out.println("noise");
        case "refuse" -> Library.refuse();
        case "refuse-second" -> {
          return calls.incrementAndGet() == 2 ? Result.of(false) : echo;
        }
        case "own-error" -> java.util.Arrays.copyOfRange(new byte[0], 1, 0);
        case "misuse" -> Library.class.getMethod("absent");
        case "no-result" -> {
          return null;
        }
        case "unsupported" -> {
          request.route("rng");
          throw new Unsupported("not here");
        }
        case "wipe" -> request.bytes("sk")[0] ^= 1;
        case "allocate" -> kept = new byte[1_000_000];
        case "alert" -> throw new Refused("no", request.bytes("msg"));
        case "count" -> {
          return signature(calls.incrementAndGet());
        }
        case "ended" -> {
          return signature(ended);
        }
        case "append" -> {
          return signature(request.session(Transcript.class).text += request.text("msg"));
        }
        case "sleep" -> Thread.sleep(25);
        case "die" -> Runtime.getRuntime().halt(9);
        default -> {}
      }
      return echo;
    };
  }
}
