package pqtrial;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

/** A request's fields. */
public final class Request {
  private final Map<String, ByteBuffer> fields = new HashMap<>();
  private final Map<String, byte[]> lent = new ConcurrentSkipListMap<>();
  String route;
  AutoCloseable session;

  Request(ByteBuffer body) {
    while (body.hasRemaining()) {
      byte[] name = new byte[Byte.toUnsignedInt(body.get())];
      int length = body.get(name).order(LITTLE_ENDIAN).getInt();
      fields.put(new String(name, UTF_8), body.slice(body.position(), length));
      body.position(body.position() + length);
    }
  }

  /** The operation, such as keygen. */
  public String op() {
    return text("op");
  }

  /** The parameter set, such as ML-KEM-768. */
  public String set() {
    return text("set");
  }

  /** Whether the field is present, even if empty. */
  public boolean has(String name) {
    return fields.containsKey(name);
  }

  /** The field as text; empty if it is absent. */
  public String text(String name) {
    return has(name) ? new String(copy(name), UTF_8) : "";
  }

  /** The field's bytes. The reply tells if the library altered them. */
  public byte[] bytes(String name) {
    return lent.computeIfAbsent(name, this::copy);
  }

  /** The state of the request's session, from {@link Hello#sessions}; null outside a session. */
  public <T> T session(Class<T> type) {
    return type.cast(session);
  }

  /** Says that the call does not use the public API: internal, rng or framed. */
  public void route(String route) {
    this.route = route;
  }

  private byte[] copy(String name) {
    if (!has(name)) {
      throw new NoSuchElementException("the request has no " + name);
    }
    byte[] bytes = new byte[fields.get(name).remaining()];
    fields.get(name).get(0, bytes);
    return bytes;
  }

  /** Rewrites the start of the message in place. */
  void vary(long counter) {
    fields.get("msg").order(LITTLE_ENDIAN).putLong(0, counter).get(0, bytes("msg"), 0, Long.BYTES);
  }

  Optional<String> changed() {
    return lent.keySet().stream()
        .filter(name -> !ByteBuffer.wrap(lent.get(name)).equals(fields.get(name)))
        .findFirst();
  }
}
