package io.weft;

import io.weft.codec.Decoder;
import io.weft.codec.Encoder;
import io.weft.codec.Erased;
import io.weft.codec.Scope;
import io.weft.plan.CurrentTask;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A snapshot of a value, which need not be Serializable, for a function to make copies of. */
final class Template<T extends @Nullable Object> implements Serializable {
  private final byte[] bytes;
  private final byte[] classes;
  private transient @Nullable Decoder decoder;

  Template(T value, WeftContext context) {
    Scope scope = context.newScope();
    Encoder encoder = new Encoder(scope);
    encoder.write(value);
    this.bytes = Arrays.copyOf(encoder.bytes(), encoder.size());
    this.classes = scope.names();
    this.decoder = new Decoder(scope);
  }

  T fresh() {
    if (decoder == null) {
      Scope scope = CurrentTask.newScope();
      scope.learn(classes, 0, classes.length);
      decoder = new Decoder(scope);
    }
    return Erased.cast(decoder.read(bytes, 0));
  }
}
