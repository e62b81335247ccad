package io.weft.executor;

import io.weft.protocol.OutputTable;
import io.weft.protocol.ToExecutor;
import java.util.Map;

/** A task as it was launched, with the plan and the tables that held at that moment. */
record Assignment(ToExecutor.Task task, LoadedPlan plan, Map<Integer, OutputTable> tables) {}
