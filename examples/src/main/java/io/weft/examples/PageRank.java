package io.weft.examples;

import io.weft.Pair;
import io.weft.PairRdd;
import io.weft.WeftContext;
import java.util.List;

/**
 * Ranks pages by the links between them. Each line of the input is a page and one that it links to,
 * and a link counts once. It writes each page, a tab and its rank, the highest first. The ranks add
 * up to 1.
 *
 * <pre>weft run --class io.weft.examples.PageRank weft-examples.jar INPUT OUTPUT ITERATIONS</pre>
 */
public final class PageRank {
  /** How often a reader follows a link instead of jumping to a random page. */
  private static final double DAMPING = 0.85;

  /** One of the {@code siblings} links on a page. */
  private record Link(String target, long siblings) {}

  private PageRank() {}

  /** Ranks the pages in the files {@code args[0]} into the new directory {@code args[1]}. */
  public static void main(String[] args) {
    Arguments arguments = new Arguments("PageRank INPUT OUTPUT ITERATIONS", args);
    int iterations = arguments.number();
    try (WeftContext weft = WeftContext.create()) {
      PairRdd<String, String> links =
          Fields.of(weft.textFile(arguments.input()), "PAGE TARGET")
              .mapToPair(fields -> Pair.of(fields.text(0), fields.text(1)))
              .distinct();
      ranks(links, iterations)
          .sortBy(page -> -page.value())
          .map(page -> page.key() + "\t" + page.value())
          .saveAsTextFile(arguments.output());
    }
  }

  /** All datasets here have one partitioner, so each iteration shuffles nothing but the shares. */
  private static PairRdd<String, Double> ranks(PairRdd<String, String> targets, int iterations) {
    PairRdd<String, Long> linkCounts =
        targets
            .flatMapToPair(
                (page, target) -> List.of(Pair.of(page, 1L), Pair.of(target, 0L)).iterator())
            .reduceByKey(Long::sum)
            .cache();
    PairRdd<String, Link> links = targets.join(linkCounts, Link::new).cache();
    long pages = linkCounts.count();

    PairRdd<String, Double> ranks = linkCounts.mapValues(count -> 1.0 / pages);
    for (int i = 0; i < iterations; i++) {
      PairRdd<String, Double> received =
          links
              .join(ranks, (link, rank) -> Pair.of(link.target(), DAMPING * rank / link.siblings()))
              .mapToPair((page, share) -> share)
              .reduceByKey(Double::sum);
      // What no link has carried, as from a page that has none, goes to all pages alike.
      double rest = (1 - received.mapToDouble(Pair::value).sum()) / pages;
      ranks = linkCounts.leftOuterJoin(received, (count, sum) -> rest + sum.orElse(0.0));
    }
    return ranks;
  }
}
