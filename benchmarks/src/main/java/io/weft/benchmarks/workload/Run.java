package io.weft.benchmarks.workload;

import java.util.List;

/**
 * What one application is asked to do. It travels as the program's arguments.
 *
 * @param data the directory that holds the datasets
 * @param output a new directory for the result and the time
 */
public record Run(Workload workload, Scale scale, String data, String output) {
  /** Reads what {@link #arguments} gave. */
  public static Run parse(String[] arguments) {
    return new Run(
        Workload.valueOf(arguments[0]),
        new Scale(Double.parseDouble(arguments[1])),
        arguments[2],
        arguments[3]);
  }

  public List<String> arguments() {
    return List.of(workload.name(), scale.toString(), data, output);
  }

  public String input(Dataset dataset) {
    return data + "/" + dataset;
  }

  /** Returns the directory of the result's text files. */
  public String result() {
    return output + "/result";
  }

  /** Returns the directory whose one line is the time that the job took, in nanoseconds. */
  public String nanos() {
    return output + "/nanos";
  }
}
