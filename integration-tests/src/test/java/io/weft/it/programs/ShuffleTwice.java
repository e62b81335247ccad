package io.weft.it.programs;

import io.weft.Pair;
import io.weft.PairRdd;
import io.weft.WeftContext;
import io.weft.event.Event;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

/**
 * Reads one shuffle in two jobs. In between it names the executor that wrote it, and waits until
 * that one is lost.
 */
public final class ShuffleTwice {
  private ShuffleTwice() {}

  public static void main(String[] arguments) throws InterruptedException {
    try (WeftContext weft = WeftContext.create()) {
      CountDownLatch lost = new CountDownLatch(1);
      CountDownLatch jobs = new CountDownLatch(3);
      List<Event.TaskEnded> afterLoss = new CopyOnWriteArrayList<>();
      weft.addListener(
          event -> {
            if (event instanceof Event.ExecutorRemoved removed && lost.getCount() > 0) {
              System.out.println("lost " + removed.reason());
              lost.countDown();
            } else if (event instanceof Event.TaskEnded task && lost.getCount() == 0) {
              afterLoss.add(task);
            } else if (event instanceof Event.JobEnded) {
              jobs.countDown();
            }
          });
      PairRdd<Integer, Long> sums =
          weft.parallelize(IntStream.range(0, 10_000).boxed().toList(), 4)
              .mapToPair(number -> Pair.of(number % 100, (long) number))
              .reduceByKey(Long::sum, 3);
      sums.count();
      System.out.println(
          weft.parallelize(List.of(0), 1)
              .map(
                  zero ->
                      "writer " + ProcessHandle.current().pid() + " on " + System.getenv("NM_HOST"))
              .collect()
              .get(0));
      lost.await();
      System.out.println("sum " + sums.map(Pair::value).reduce(Long::sum));
      jobs.await();
      System.out.println(
          "map tasks "
              + afterLoss.stream().filter(task -> task.metrics().storedBytes() > 0).count());
      System.out.println(
          "fetched " + afterLoss.stream().mapToLong(task -> task.metrics().fetchedBytes()).sum());
      System.out.println(
          "read locally "
              + afterLoss.stream().mapToLong(task -> task.metrics().localBytes()).sum());
    }
  }
}
