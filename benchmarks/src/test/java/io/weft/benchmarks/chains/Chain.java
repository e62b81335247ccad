package io.weft.benchmarks.chains;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A random program, with the model's answer to each of its queries. */
record Chain(long seed, List<Link> links) {
  /** A step, and the queries that follow it at once. */
  record Link(Step step, List<Check> checks) {}

  record Check(Query query, List<?> expected) {}

  /**
   * Runs the program.
   *
   * @throws AssertionError with the seed and the program, if it fails or an answer differs
   */
  <D> void verify(Interpreter<D> engine) {
    List<D> datasets = new ArrayList<>();
    for (Link link : links) {
      int number = datasets.size();
      try {
        datasets.add(engine.apply(link.step(), datasets));
        for (Check check : link.checks()) {
          compare(check, engine.answer(check.query(), datasets.get(number)));
        }
      } catch (Exception | AssertionError e) {
        throw new AssertionError("At step %d: %s%n%s".formatted(number, e, this), e);
      }
    }
  }

  int queries() {
    return links.stream().mapToInt(link -> link.checks().size()).sum();
  }

  @Override
  public String toString() {
    return IntStream.range(0, links.size())
        .mapToObj(number -> "\n" + number + ": " + describe(links.get(number)))
        .collect(joining("", "Seed " + seed, ""));
  }

  private static String describe(Link link) {
    return link.step()
        + link.checks().stream().map(check -> "\n     " + check.query()).collect(joining());
  }

  private static void compare(Check check, List<?> actual) {
    List<?> expected = check.expected();
    for (int i = 0; i < Math.max(expected.size(), actual.size()); i++) {
      if (!item(expected, i).equals(item(actual, i))) {
        throw new AssertionError(
            "%s gave %d items for the model's %d, and item %d is %s instead of %s"
                .formatted(
                    check.query().action(),
                    actual.size(),
                    expected.size(),
                    i,
                    item(actual, i),
                    item(expected, i)));
      }
    }
  }

  private static String item(List<?> answer, int index) {
    return index < answer.size() ? Values.text(answer.get(index)) : "nothing";
  }
}
