package io.weft;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.parcel.Parcel;
import io.weft.plan.Node;
import io.weft.plan.Operator;
import io.weft.plan.ParcelSource;
import io.weft.plan.Segment;
import io.weft.plan.Source;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoalesceTest {
  @Test
  void partitionsWhoseInputIsOnOneHostEndUpTogether() {
    List<String> hosts = List.of("a", "b", "c");
    Source scattered =
        new ParcelSource(
            Collections.nCopies(12, Parcel.EMPTY), partition -> List.of(hosts.get(partition % 3)));
    Rdd<String> lines = new Rdd<>(null, Node.reading(scattered, new Operator.ReadParcel()));

    Segment stage = Segment.reading(lines.map(String::trim).coalesce(3).node());

    for (int task = 0; task < 3; task++) {
      assertThat(stage.leaves(task))
          .map(Segment.Part::partition)
          .containsExactly(task, task + 3, task + 6, task + 9);
      assertThat(Segment.hostsOf(stage.leaves(task))).containsExactly(hosts.get(task));
    }
  }
}
