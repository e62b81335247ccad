package io.weft.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.scheduler.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.junit.jupiter.api.Test;

class RequestsTest {
  private static final Map<String, List<String>> RACKS =
      Map.of("/left", List.of("b", "a"), "/right", List.of("c"));

  private final List<ContainerRequest> asked = new ArrayList<>();
  private final Requests requests =
      new Requests(Resource.newInstance(1024, 1), 1000, RACKS::get, asked::add, asked::remove);

  @Test
  void aRequestReachesFromItsHostToItsRackToAnyNode() {
    requests.add(7, List.of(new Place("a", "/left")), 0);
    assertThat(askedAt(1000)).containsExactly("7 [a] strict");
    assertThat(askedAt(1500)).containsExactly("7 [a, b] strict");
    assertThat(askedAt(2500)).containsExactly("7 [a, b] strict");
    assertThat(askedAt(3000)).containsExactly("7 [a, b] relaxed");
    assertThat(requests.oldest()).hasValue(0);
  }

  @Test
  void aRequestDoesNotWaitForARackWithNoOtherHost() {
    requests.add(1, List.of(new Place("c", "/right")), 0);

    assertThat(askedAt(1500)).containsExactly("1 [c] relaxed");
  }

  @Test
  void aRequestWithoutPlacesTakesAnyNodeAtOnce() {
    requests.add(1, List.of(), 0);

    assertThat(askedAt(0)).containsExactly("1 [] relaxed");
  }

  @Test
  void aGrantedRequestIsNotSentAgain() {
    requests.add(1, List.of(new Place("a", "/left")), 0);
    requests.widen(1500);

    requests.remove(1);
    requests.remove(1);

    assertThat(askedAt(9000)).isEmpty();
    assertThat(requests.oldest()).isEmpty();
  }

  private List<String> askedAt(long now) {
    requests.widen(now);
    return asked.stream()
        .map(
            ask ->
                "%d %s %s"
                    .formatted(
                        ask.getAllocationRequestId(),
                        ask.getNodes(),
                        ask.getRelaxLocality() ? "relaxed" : "strict"))
        .toList();
  }
}
