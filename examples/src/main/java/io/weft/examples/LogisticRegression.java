package io.weft.examples;

import io.weft.Broadcast;
import io.weft.Pair;
import io.weft.PairRdd;
import io.weft.StatCounter;
import io.weft.WeftContext;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Fits the log odds of a label to features, by gradient descent. Each line of the input is a label,
 * 0 or 1, and then the features. It writes the intercept and the weight of each feature, and prints
 * whether they have converged.
 *
 * <pre>
 * weft run --class io.weft.examples.LogisticRegression weft-examples.jar INPUT OUTPUT ITERATIONS
 * </pre>
 */
public final class LogisticRegression {
  /** The length of a gradient that counts as none. */
  private static final double TOLERANCE = 1e-8;

  private LogisticRegression() {}

  /** Fits the examples in the files {@code args[0]} into the new directory {@code args[1]}. */
  public static void main(String[] args) {
    Arguments arguments = new Arguments("LogisticRegression INPUT OUTPUT ITERATIONS", args);
    int iterations = arguments.number();
    try (WeftContext weft = WeftContext.create()) {
      PairRdd<Double, double[]> examples =
          Fields.ofTable(weft.textFile(arguments.input()))
              .mapToPair(row -> Pair.of(label(row), row.numbersFrom(1)))
              .cache();
      Scales scales = Scales.of(examples);
      double[] weights = scales.undo(fit(examples.mapValues(scales::apply), iterations));
      List<String> rows =
          IntStream.range(0, weights.length)
              .mapToObj(i -> (i == 0 ? "intercept" : "feature " + i) + "\t" + weights[i])
              .toList();
      weft.parallelize(rows, 1).saveAsTextFile(arguments.output());
    }
  }

  private static double label(Fields row) {
    double label = row.number(0);
    if (label != 0 && label != 1) {
      throw row.refusal("the label 0 or 1", "'" + row.text(0) + "'");
    }
    return label;
  }

  private static double[] fit(PairRdd<Double, double[]> examples, int iterations) {
    long count = examples.count();
    double[] weights = new double[examples.first().value().length];
    double step = 4.0 / weights.length; // With scaled features, this can never overshoot.
    for (int iteration = 1; iteration <= iterations; iteration++) {
      Broadcast<double[]> shared = examples.context().broadcast(weights);
      double[] gradient =
          examples
              .map((label, x) -> Vectors.times((label - chance(shared.value(), x)) / count, x))
              .treeReduce(Vectors::plus);
      if (Math.sqrt(Vectors.dot(gradient, gradient)) < TOLERANCE) {
        System.out.println("Converged after " + iteration + " iterations");
        return weights;
      }
      weights = Vectors.plus(weights, Vectors.times(step, gradient));
    }
    System.out.println("Not converged after " + iterations + " iterations");
    return weights;
  }

  private static double chance(double[] weights, double[] x) {
    return 1 / (1 + Math.exp(-Vectors.dot(weights, x)));
  }

  /** Gives each feature a mean of 0 and a variance of 1, so that one step size suits all. */
  private record Scales(double[] means, double[] factors) implements Serializable {
    static Scales of(PairRdd<Double, double[]> examples) {
      StatCounter[] stats =
          IntStream.range(0, examples.first().value().length)
              .mapToObj(i -> examples.values().mapToDouble(x -> x[i]).stats())
              .toArray(StatCounter[]::new);
      return new Scales(
          Vectors.of(stats.length, i -> stats[i].mean()),
          Vectors.of(
              stats.length, i -> stats[i].min() < stats[i].max() ? 1 / stats[i].stdev() : 0));
    }

    /** Returns a 1 for the intercept, and then the scaled features. */
    double[] apply(double[] x) {
      return Vectors.of(x.length + 1, i -> i == 0 ? 1 : (x[i - 1] - means[i - 1]) * factors[i - 1]);
    }

    /** Returns the weights that give the same odds for features that are not scaled. */
    double[] undo(double[] weights) {
      double intercept = Vectors.dot(weights, apply(new double[means.length]));
      return Vectors.of(weights.length, i -> i == 0 ? intercept : weights[i] * factors[i - 1]);
    }
  }
}
