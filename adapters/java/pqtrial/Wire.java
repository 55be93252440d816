package pqtrial;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Standard input and output, buffered as the protocol asks. */
final class Wire {
  private static final int CHUNK = 1 << 16;
  private static final long FLUSH_AFTER_NANOS = 20_000_000;

  private final OutputStream output = new BufferedOutputStream(claimOutput(), CHUNK);
  private final InputStream input = new BufferedInputStream(new FlushingInput(), CHUNK);
  private long flushed;

  /** Keeps prints off the protocol, and returns the stream for replies. */
  private static OutputStream claimOutput() {
    System.setOut(System.err);
    OutputStream standard = new FileOutputStream(FileDescriptor.out);
    // Native code writes to descriptor 1 itself. Java has no dup2, but Linux can open a pipe
    // again, and closing descriptor 1 points it at /dev/null.
    try {
      OutputStream replies = new FileOutputStream("/dev/stdout", true);
      standard.close();
      return replies;
    } catch (IOException socketOrAnotherUsersPipe) {
      return standard;
    }
  }

  /** The next request, or null at the end of the input. */
  Request read() throws IOException {
    byte[] header = input.readNBytes(Integer.BYTES);
    if (header.length == 0) {
      return null;
    }
    int size = ByteBuffer.wrap(header).order(LITTLE_ENDIAN).getInt();
    byte[] body = input.readNBytes(size);
    if (body.length < size) {
      throw new IOException("the input ends inside a request");
    }
    return new Request(ByteBuffer.wrap(body));
  }

  void write(Frame frame) throws IOException {
    frame.writeTo(output);
    if (System.nanoTime() - flushed >= FLUSH_AFTER_NANOS) {
      flush();
    }
  }

  void flush() throws IOException {
    output.flush();
    flushed = System.nanoTime();
  }

  /** Sends the waiting replies before a read that could block. */
  private final class FlushingInput extends FileInputStream {
    FlushingInput() {
      super(FileDescriptor.in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      flush();
      return super.read(buffer, offset, length);
    }
  }
}
