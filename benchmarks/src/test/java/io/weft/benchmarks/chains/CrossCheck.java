package io.weft.benchmarks.chains;

/**
 * One engine's half of {@code scripts/cross-check}. Weft and Spark need different versions of Kryo,
 * so each runs the same chains in a JVM of its own, and each must give the model's answers.
 */
final class CrossCheck {
  private CrossCheck() {}

  static void run(String name, Interpreter<?> engine, int chains) {
    int steps = 0;
    int queries = 0;
    for (long seed = 0; seed < chains; seed++) {
      Chain chain = Generator.chain(seed, Dialect.SPARK);
      chain.verify(engine);
      steps += chain.links().size();
      queries += chain.queries();
    }
    System.out.printf(
        "%s gave all %d expected answers, in %d chains of %d steps.%n",
        name, queries, chains, steps);
  }
}
