package io.weft.examples;

import io.weft.Pair;
import io.weft.PairRdd;
import io.weft.WeftContext;
import java.util.List;

/**
 * Finds the connected parts of a graph. Each line of the input is an edge: the numbers of two
 * vertices. It writes each vertex, a tab and the least vertex that it is connected to.
 *
 * <pre>weft run --class io.weft.examples.ConnectedComponents weft-examples.jar INPUT OUTPUT</pre>
 */
public final class ConnectedComponents {
  private ConnectedComponents() {}

  /** Labels the graph in the files {@code args[0]} into the new directory {@code args[1]}. */
  public static void main(String[] args) {
    Arguments arguments = new Arguments("ConnectedComponents INPUT OUTPUT", args);
    try (WeftContext weft = WeftContext.create()) {
      PairRdd<Long, Long> edges =
          Fields.of(weft.textFile(arguments.input()), "VERTEX VERTEX")
              .map(fields -> Pair.of(fields.wholeNumber(0), fields.wholeNumber(1)))
              .flatMapToPair(edge -> List.of(edge, edge.swap()).iterator());
      labels(edges)
          .map((vertex, label) -> vertex + "\t" + label)
          .saveAsTextFile(arguments.output());
    }
  }

  /**
   * Has each vertex whose label has fallen offer it to its neighbours, which takes a round for each
   * edge on the way. Weft checkpoints a long lineage, and deletes old caches, by itself.
   */
  private static PairRdd<Long, Long> labels(PairRdd<Long, Long> edges) {
    PairRdd<Long, Long> labels = edges.reduceByKey(Math::min).mapValuesWithKey(Math::min).cache();
    PairRdd<Long, Long> neighbours = edges.partitionBy(labels.partitioner().orElseThrow()).cache();
    PairRdd<Long, Long> fallen = labels;
    while (fallen.count() > 0) {
      fallen =
          neighbours
              .join(fallen)
              .mapToPair((vertex, offer) -> offer)
              .reduceByKey(Math::min)
              .join(labels, (offer, label) -> offer < label ? List.of(offer) : List.<Long>of())
              .flatMapValues(List::iterator)
              .cache();
      labels = labels.leftOuterJoin(fallen, (label, lower) -> lower.orElse(label)).cache();
    }
    return labels;
  }
}
