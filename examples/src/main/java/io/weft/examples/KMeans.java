package io.weft.examples;

import static io.weft.function.SerializableComparator.comparing;
import static java.util.stream.Collectors.joining;

import io.weft.Broadcast;
import io.weft.Pair;
import io.weft.Rdd;
import io.weft.WeftContext;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Divides points into K clusters. Each line of the input has the coordinates of a point. It writes
 * one tab-separated line for each cluster: its number of points, and the coordinates of its centre.
 *
 * <pre>weft run --class io.weft.examples.KMeans weft-examples.jar INPUT OUTPUT K</pre>
 */
public final class KMeans {
  private static final int MAX_ITERATIONS = 300;

  private record Cluster(long size, double[] sum) {
    Cluster plus(Cluster other) {
      return new Cluster(size + other.size, Vectors.plus(sum, other.sum));
    }

    double[] centre() {
      return Vectors.of(sum.length, i -> sum[i] / size);
    }

    String row() {
      return size + Arrays.stream(centre()).mapToObj(x -> "\t" + x).collect(joining());
    }
  }

  private KMeans() {}

  /** Clusters the points in the files {@code args[0]} into the new directory {@code args[1]}. */
  public static void main(String[] args) {
    Arguments arguments = new Arguments("KMeans INPUT OUTPUT K", args);
    int k = arguments.number();
    try (WeftContext weft = WeftContext.create()) {
      Rdd<double[]> points =
          Fields.ofTable(weft.textFile(arguments.input())).map(row -> row.numbersFrom(0)).cache();
      List<String> rows = clusters(points, farApart(points, k)).stream().map(Cluster::row).toList();
      weft.parallelize(rows, 1).saveAsTextFile(arguments.output());
    }
  }

  /** Starts from the least point, and keeps adding the one farthest from all that are chosen. */
  private static double[][] farApart(Rdd<double[]> points, int k) {
    double[][] centres = {points.min(Arrays::compare)};
    while (centres.length < k) {
      double[][] chosen = centres;
      Pair<Double, double[]> farthest =
          points
              .keyBy(point -> Vectors.squaredDistance(point, chosen[nearest(point, chosen)]))
              .max(comparing(Pair::key));
      if (farthest.key() == 0) {
        throw new IllegalArgumentException(
            "K is %d, but only %d of the points differ".formatted(k, chosen.length));
      }
      centres = Arrays.copyOf(chosen, chosen.length + 1);
      centres[chosen.length] = farthest.value();
    }
    return centres;
  }

  /** Moves each centre to the mean of the points that are nearest to it, until none moves. */
  private static List<Cluster> clusters(Rdd<double[]> points, double[][] centres) {
    for (int iteration = 1; ; iteration++) {
      Broadcast<double[][]> shared = points.context().broadcast(centres);
      Map<Integer, Cluster> clusters =
          points
              .mapToPair(point -> Pair.of(nearest(point, shared.value()), new Cluster(1, point)))
              .reduceByKey(Cluster::plus)
              .collectAsMap();
      double[][] moved = centres.clone();
      clusters.forEach((index, cluster) -> moved[index] = cluster.centre());
      boolean settled = Arrays.deepEquals(moved, centres);
      if (settled || iteration == MAX_ITERATIONS) {
        System.out.printf("%s after %d iterations%n", settled ? "Settled" : "Stopped", iteration);
        return List.copyOf(clusters.values());
      }
      centres = moved;
    }
  }

  private static int nearest(double[] point, double[][] centres) {
    int nearest = 0;
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < centres.length; i++) {
      double distance = Vectors.squaredDistance(point, centres[i]);
      if (distance < least) {
        nearest = i;
        least = distance;
      }
    }
    return nearest;
  }
}
