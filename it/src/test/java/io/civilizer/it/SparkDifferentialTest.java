package io.civilizer.it;

class SparkDifferentialTest extends DifferentialTest {
  private final Spark spark = new Spark();

  @Override
  String engine() {
    return spark.property();
  }
}
