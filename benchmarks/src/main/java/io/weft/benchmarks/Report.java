package io.weft.benchmarks;

import io.weft.benchmarks.workload.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The table of median times, in Markdown. With two engines it has their ratios too. */
final class Report {
  private final List<String> engines;
  private final List<String> rows = new ArrayList<>();
  private final List<Double> ratios = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();

  Report(List<String> engines) {
    this.engines = engines;
  }

  /** Adds the times of each engine's runs. */
  void add(Workload workload, double[][] seconds) {
    List<Double> figures = new ArrayList<>(Stream.of(seconds).map(Report::median).toList());
    if (compares()) {
      double ratio = figures.get(1) / figures.get(0);
      ratios.add(ratio);
      figures.add(ratio);
    }
    rows.add(row(workload.toString(), figures.stream().map(Report::format).toList()));
  }

  /** Adds a workload whose times do not count. */
  void addFailure(Workload workload, String cause) {
    failures.add(workload + " FAILED: " + cause);
  }

  boolean passed() {
    return failures.isEmpty();
  }

  @Override
  public String toString() {
    List<String> headings = new ArrayList<>(engines.stream().map(name -> name + " (s)").toList());
    if (compares()) {
      headings.add(engines.get(1) + " / " + engines.get(0));
    }
    List<String> lines = new ArrayList<>();
    lines.add(row("Workload", headings));
    lines.add("|---|" + "---:|".repeat(headings.size()));
    lines.addAll(rows);
    // A mean that leaves out a failed workload would flatter.
    if (compares() && passed()) {
      double mean = Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow());
      lines.add(row("geometric mean", List.of("", "", format(mean))));
    }
    failures.forEach(failure -> lines.add("\n" + failure));
    return String.join("\n", lines);
  }

  private boolean compares() {
    return engines.size() == 2;
  }

  private static double median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static String format(double figure) {
    return String.format(Locale.ROOT, "%.2f", figure);
  }

  private static String row(String name, List<String> cells) {
    return "| " + name + " | " + String.join(" | ", cells) + " |";
  }
}
