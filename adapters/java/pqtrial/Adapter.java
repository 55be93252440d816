package pqtrial;

/** A library on trial. Pass its constructor to {@link Worker#serve}. */
public interface Adapter {
  /** The library's identity, and what it can do. */
  Hello hello() throws Exception;

  /** Does what should not be timed, such as parsing a key, and returns the call to make. */
  Call prepare(Request request) throws Exception;

  /** One library call. It may be made many times. */
  @FunctionalInterface
  interface Call {
    /** The outputs, or the library's yes or no. */
    Result make() throws Exception;
  }

  /** The library said no. */
  final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final byte[] data;

    public Refused(String reason) {
      this(reason, null);
    }

    /** In a session, with what the library wrote as it refused. */
    public Refused(String reason, byte[] data) {
      super(reason, null, false, false);
      this.data = data;
    }
  }

  /** The library offers no way to make this call. */
  final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Unsupported(String reason) {
      super(reason, null, false, false);
    }
  }
}
