package io.weft;

import com.dynatrace.hash4j.distinctcount.HyperLogLog;
import io.weft.codec.EncodedKeys;
import io.weft.codec.Encoder;
import io.weft.codec.Erased;
import io.weft.codec.Fields;
import io.weft.function.Function;
import io.weft.plan.CurrentTask;
import org.jspecify.annotations.Nullable;

/**
 * Estimates of the number of distinct values. A sketch needs a good 64-bit hash, which only values
 * with a canonical encoding have. The others are counted exactly, since a program's own {@code
 * hashCode} may collide so often that an estimate would be far off.
 */
final class DistinctCounts {
  /** A sketch of 2^p registers has a relative error of this over their square root. */
  private static final double ERROR_FACTOR = 1.04;

  private static final int MIN_PRECISION = 4;
  private static final int MAX_PRECISION = 26;

  private DistinctCounts() {}

  static <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, Long> byKey(
      PairRdd<K, V> pairs, double relativeError, Partitioner partitioner) {
    int precision = precisionFor(relativeError);
    Rdd<Pair<Pair<K, @Nullable V>, Long>> hashes = pairs.mapEach(index -> hashing());
    return PairRdd.fromRdd(hashes)
        .combineByKey(
            hash -> HyperLogLog.create(hash == 0 ? MIN_PRECISION : precision).add(hash).getState(),
            (sketch, hash) -> HyperLogLog.wrap(sketch).add(hash).getState(),
            (sketch, other) -> HyperLogLog.wrap(sketch).add(HyperLogLog.wrap(other)).getState())
        .mapToPair((key, sketch) -> Pair.of(key.key(), key.value() != null ? 1 : estimate(sketch)))
        .reduceByKey(partitioner, Long::sum);
  }

  /** Gives ((key, null), hash) for a value that has a hash, and else ((key, value), 0). */
  private static <K extends @Nullable Object, V extends @Nullable Object>
      Function<Pair<K, V>, Pair<Pair<K, @Nullable V>, Long>> hashing() {
    Encoder encoder = new Encoder(CurrentTask.newScope());
    return pair -> {
      encoder.clear();
      encoder.writeKeyField(pair.value());
      int start = Fields.start(encoder.bytes(), 0);
      return EncodedKeys.isLoose(encoder.bytes(), start)
          ? Pair.of(pair, 0L)
          : Pair.of(
              Pair.of(pair.key(), Erased.<V>cast(null)),
              EncodedKeys.hash(encoder.bytes(), start, encoder.size()) | 1);
    };
  }

  private static long estimate(byte[] sketch) {
    return Math.round(HyperLogLog.wrap(sketch).getDistinctCountEstimate());
  }

  private static int precisionFor(double relativeError) {
    double precision = Math.ceil(2 * Math.log(ERROR_FACTOR / relativeError) / Math.log(2));
    if (!(precision <= MAX_PRECISION)) {
      throw new IllegalArgumentException(
          "The relative error must be at least 0.00013: " + relativeError);
    }
    return Math.max((int) precision, MIN_PRECISION);
  }
}
