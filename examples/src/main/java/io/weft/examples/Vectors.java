package io.weft.examples;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** Arithmetic on arrays of one length. */
final class Vectors {
  private Vectors() {}

  static double[] of(int length, IntToDoubleFunction elements) {
    double[] vector = new double[length];
    Arrays.setAll(vector, elements);
    return vector;
  }

  static double[] plus(double[] a, double[] b) {
    return of(a.length, i -> a[i] + b[i]);
  }

  static double[] times(double factor, double[] a) {
    return of(a.length, i -> factor * a[i]);
  }

  static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  static double squaredDistance(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sum;
  }
}
