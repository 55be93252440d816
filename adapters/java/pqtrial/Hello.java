package pqtrial;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The fields of a worker's hello, as docs/protocol.md describes them. */
public final class Hello {
  final Frame frame = new Frame().put("protocol", 1);
  private final List<String> packages = new ArrayList<>();
  Callable<? extends AutoCloseable> newSession;

  /** Take the version from the library itself where possible. */
  public Hello(String library, String version) {
    frame.put("library", library).put("version", version);
  }

  /** The library's packages. An exception from one of them is a refusal; any other, an error. */
  public Hello packages(String... prefixes) {
    packages.addAll(List.of(prefixes));
    return this;
  }

  /** Names the jar that this class of the library was loaded from. */
  public Hello jarOf(Class<?> type) throws URISyntaxException {
    return file(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
  }

  /** Names a file of the library. */
  public Hello file(Path path) {
    return with("file", path.toAbsolutePath());
  }

  /** Offers parameter sets, such as ML-DSA-65. */
  public Hello sets(String... names) {
    List.of(names).forEach(name -> with("set", name));
    return this;
  }

  /** Offers features, with spaces between them. */
  public Hello can(String family, String features) {
    List.of(features.split(" ")).forEach(feature -> with("can", family + " " + feature));
    return this;
  }

  /** Explains a gap. The subject is a family, a set, or a family and a feature. */
  public Hello cannot(String subject, String reason) {
    return with("cannot", subject + ": " + reason);
  }

  /** Declares sessions. Each gets a state from this, which is closed when the session ends. */
  public Hello sessions(Callable<? extends AutoCloseable> newSession) {
    this.newSession = newSession;
    return with("sessions", 1);
  }

  /** Any other field: slowness, parsing, threads, variant or wraps. */
  public Hello with(String name, Object value) {
    frame.put(name, value);
    return this;
  }

  boolean isLibrary(StackTraceElement place) {
    return packages.stream().anyMatch(place.getClassName()::startsWith);
  }
}
