package io.weft.executor.task;

/** An exception from the program's function, on its way out of the task. */
public final class UserFailure extends RuntimeException {
  private final String site;
  private final String position;

  /**
   * Wraps {@code cause}.
   *
   * @param position the input that the function was working on, or empty
   */
  public UserFailure(String site, String position, Exception cause) {
    super(cause.toString(), cause, false, false);
    this.site = site;
    this.position = position;
  }

  String site() {
    return site;
  }

  String position() {
    return position;
  }
}
