package io.weft.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.util.Records;
import org.junit.jupiter.api.Test;

class FollowerTest {
  @Test
  void aRunningApplicationWhoseDriverHasJustDiedHasNoneToConnectTo() {
    ApplicationReport report = Records.newRecord(ApplicationReport.class);
    report.setYarnApplicationState(YarnApplicationState.RUNNING);
    report.setRpcPort(40_000);
    assertThat(Follower.hasDriver(report)).isTrue();

    report.setRpcPort(-1);
    assertThat(Follower.hasDriver(report)).isFalse();
  }
}
