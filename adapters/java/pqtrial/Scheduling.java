package pqtrial;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * What Linux's scheduler says of the worker's threads, so that pqtrial can keep other processes out
 * of a timing. It belongs to the thread that makes it.
 */
final class Scheduling implements AutoCloseable {
  /** In nanoseconds. A queued thread is ready to run, but has no CPU. */
  private record Times(long cpu, long queued) {}

  private static final Path SELF = Path.of("/proc/thread-self");

  private final RandomAccessFile file;
  private long queued;
  private long cpuAtStart;
  private Times helpersAtStart;

  private Scheduling(RandomAccessFile file) throws IOException {
    this.file = file;
    this.queued = read(file).queued;
  }

  /** Null if the kernel keeps no count. */
  static Scheduling open() throws IOException {
    Path path = SELF.resolve("schedstat");
    if (!Files.isReadable(path) || Files.readString(path).startsWith("0 0 0")) {
      return null;
    }
    return new Scheduling(new RandomAccessFile(path.toFile(), "r"));
  }

  /** Since this was last called, or since the start. */
  long queuedSinceAsked() throws IOException {
    long before = queued;
    queued = read(file).queued;
    return queued - before;
  }

  /** Comes just before the clock starts. */
  void start() throws IOException {
    helpersAtStart = helpers();
    // The kernel may switch threads as cpu() returns, so the queue is read nearer to the calls.
    cpuAtStart = cpu();
    queuedSinceAsked();
  }

  /** Comes just after the clock stops, and gives the reply's fields. */
  Map<String, Long> sinceStart() throws IOException {
    long ownQueued = queuedSinceAsked();
    long ownCpu = cpu() - cpuAtStart;
    Times helpers = helpers();
    // A thread that ends takes its count with it.
    long helpersCpu = Math.max(0, helpers.cpu - helpersAtStart.cpu);
    long helpersQueued = Math.max(0, helpers.queued - helpersAtStart.queued);
    return Map.of(
        "queued-ns", ownQueued,
        "cpu-ns", ownCpu,
        "helpers-cpu-ns", helpersCpu,
        "helpers-queued-ns", helpersQueued);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static long cpu() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  /** The other threads, which include the collector's. No call waits for a compiler's. */
  private static Times helpers() throws IOException {
    Path own = Files.readSymbolicLink(SELF);
    long cpu = 0;
    long queued = 0;
    try (DirectoryStream<Path> tasks = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
      for (Path task : tasks) {
        Times times = own.endsWith(task.getFileName()) ? new Times(0, 0) : helper(task);
        cpu += times.cpu;
        queued += times.queued;
      }
    }
    return new Times(cpu, queued);
  }

  private static Times helper(Path task) {
    try (RandomAccessFile file = new RandomAccessFile(task.resolve("schedstat").toFile(), "r")) {
      boolean compiles = Files.readString(task.resolve("comm"), ISO_8859_1).contains("Compiler");
      return compiles ? new Times(0, 0) : read(file);
    } catch (IOException threadHasEnded) {
      return new Times(0, 0);
    }
  }

  /** The file has the time on a CPU, the time queued, and the number of turns. */
  private static Times read(RandomAccessFile file) throws IOException {
    byte[] text = new byte[80];
    file.seek(0);
    String[] words = new String(text, 0, file.read(text), ISO_8859_1).split(" ");
    return new Times(Long.parseLong(words[0]), Long.parseLong(words[1]));
  }
}
