package io.weft.executor;

import io.weft.codec.Erased;
import io.weft.executor.keyed.Aggregation;
import io.weft.executor.keyed.Grouping;
import io.weft.executor.keyed.Join;
import io.weft.executor.keyed.PairEncoder;
import io.weft.executor.keyed.Rows;
import io.weft.executor.keyed.ShuffleWriter;
import io.weft.executor.keyed.Sorter;
import io.weft.executor.pipeline.Call;
import io.weft.executor.pipeline.Copier;
import io.weft.executor.pipeline.Filtered;
import io.weft.executor.pipeline.FlatMapped;
import io.weft.executor.pipeline.Mapped;
import io.weft.executor.pipeline.RecordIterator;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.CacheWriter;
import io.weft.executor.storage.PageRecords;
import io.weft.executor.storage.Pages;
import io.weft.executor.storage.StoredInputs;
import io.weft.executor.storage.StoredOutput;
import io.weft.executor.task.Task;
import io.weft.executor.text.TextLines;
import io.weft.executor.text.TextWriter;
import io.weft.frame.RecordLists;
import io.weft.function.Function;
import io.weft.plan.Operator;
import io.weft.plan.StagePlan;
import io.weft.plan.TaskNotes;
import io.weft.protocol.Split;
import io.weft.protocol.TaskReport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Builds the operators of one task from its stage's plan, and runs them. */
final class Pipeline {
  private final Task task;
  private final LoadedPlan plan;
  private final List<Split> splits;
  private final StoredInputs stored;
  private final Resources resources;
  private final Accumulations accumulations = new Accumulations();

  Pipeline(Task task, Assignment assignment, Resources resources) {
    ExecutorEnvironment environment = resources.environment();
    this.task = task;
    this.plan = assignment.plan();
    this.splits = assignment.task().splits();
    this.stored =
        new StoredInputs(
            task, assignment.tables(), environment.node(), environment.fetcher(), resources.pool());
    this.resources = resources;
  }

  TaskReport.Success run() {
    Step terminal = new Step(plan.terminal(), task.partitionId());
    Records records = terminal.input(0).records();
    terminal.use.complete();
    if (terminal.operator instanceof Operator.WriteShuffle write) {
      return report(ShuffleWriter.write(task, records, write, terminal.site()));
    } else if (terminal.operator instanceof Operator.WriteCache) {
      return report(new CacheWriter(task, resources.pool()).write(records));
    } else if (terminal.operator instanceof Operator.WriteText write) {
      TextWriter.write(task, records, write.directory(), resources.fileSystems());
      return new TaskReport.Returned(List.of(), notes());
    }
    List<byte[]> frames = RecordLists.encode(new RecordIterator(records, task), task.scope());
    return new TaskReport.Returned(frames, notes());
  }

  private TaskReport.Success report(StoredOutput output) {
    task.counters().stored = Arrays.stream(output.partitionBytes()).sum();
    return new TaskReport.Stored(output.fingerprint(), output.partitionBytes(), notes());
  }

  private byte[] notes() {
    return TaskNotes.encode(accumulations.shares(resources.loader()), task.scope());
  }

  /** One partition of one step of the plan, to be read once. */
  private final class Step {
    private final StagePlan.Step step;
    private final int partition;
    private final Accumulations.Use use;
    private final Operator operator;
    private final List<Operator.InputPartition> inputs;

    Step(int index, int partition) {
      this.step = plan.step(index);
      this.partition = partition;
      this.use = accumulations.begin(step.dataset(), partition);
      this.operator = plan.operator(index, use);
      this.inputs = operator.inputsOf(partition, step.inputs().length);
    }

    String site() {
      return step.site();
    }

    Step input(int position) {
      Operator.InputPartition input = inputs.get(position);
      return new Step(step.inputs()[input.input()], input.partition());
    }

    Records records() {
      return use.watch(open());
    }

    /** Returns the step's pairs as rows, which a shuffle gives without decoding them. */
    Pages rows(boolean grouped) {
      return operator instanceof Operator.ReadShuffle read
          ? stored.shuffle(read.stage(), partition)
          : PairEncoder.pages(records(), task.scope(), grouped);
    }

    private Records open() {
      if (operator instanceof Operator.Transform map) {
        return new Mapped(input(0).records(), call(map.function()));
      } else if (operator instanceof Operator.Filter filter) {
        return new Filtered(input(0).records(), call(filter.predicate()));
      } else if (operator instanceof Operator.FlatMap flatMap) {
        return new FlatMapped(input(0).records(), call(flatMap.function()));
      } else if (operator instanceof Operator.Copy) {
        Copier copier = new Copier(task.scope());
        return new Mapped(input(0).records(), call(record -> Erased.cast(copier.copy(record))));
      } else if (operator instanceof Operator.MapPartitions map) {
        Iterator<?> whole = new RecordIterator(input(0).records(), task);
        return new FlatMapped(
            Records.indexed(1, unused -> whole),
            call(records -> map.function().call(partition, Erased.cast(records))));
      }
      return operator instanceof Operator.Holding ? openKeyed() : openSource();
    }

    private Records openKeyed() {
      if (operator instanceof Operator.Sort sort) {
        return Sorter.sort(task, input(0).rows(false), sort.order());
      }
      List<Pages> rows = new ArrayList<>();
      for (int position = 0; position < inputs.size(); position++) {
        rows.add(input(position).rows(true));
      }
      if (operator instanceof Operator.Combine combine) {
        return Aggregation.combine(task, rows.get(0), combine.aggregator(), site());
      } else if (operator instanceof Operator.Join join) {
        return Join.join(task, rows, join);
      }
      return Grouping.group(task, rows);
    }

    private Records openSource() {
      if (operator instanceof Operator.ReadShuffle) {
        return Rows.of(rows(true)).pairs(task.scope());
      } else if (operator instanceof Operator.ReadCache read) {
        return new PageRecords(stored.cache(read.stage(), partition), task.scope());
      } else if (operator instanceof Operator.ReadText) {
        return new TextLines(task, ((Split.OfFiles) split()).ranges(), resources.fileSystems());
      } else if (operator instanceof Operator.ReadCollection) {
        List<byte[]> frames = ((Split.OfFrames) split()).frames();
        return new PageRecords(StoredInputs.inMemory(task, frames), task.scope());
      }
      throw new IllegalStateException(operator + " gives no records");
    }

    private Split split() {
      return splits.stream()
          .filter(split -> split.dataset() == step.dataset() && split.partition() == partition)
          .findFirst()
          .orElseThrow();
    }

    private Call call(Function<?, ?> function) {
      return new Call(function, site(), task);
    }
  }
}
