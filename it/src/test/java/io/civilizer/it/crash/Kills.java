package io.civilizer.it.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Kills workers at random moments of their jobs, and checks the workspace after each. */
public final class Kills {
  static final List<Job> JOBS = List.of(Job.INDEX, Job.REPAIR, Job.REFRESH, Job.WRITE_BACK);

  private Kills() {}

  /**
   * Throws if anything is lost. A kill that falls between two jobs is checked too, but not counted.
   */
  public static String run(Path folder, int kills) throws Exception {
    Shop shop = new Shop(folder);
    Random random = new Random(kills);
    int between = 0;
    for (int killed = 0; killed < kills; ) {
      Job job = JOBS.get(killed % JOBS.size());
      try (WorkerProcess worker = shop.start(job)) {
        // The first job loads classes. The second tells how long the third will take.
        assertThat(worker.await("end") && worker.await("begin")).as("%s", worker.said).isTrue();
        long start = System.nanoTime();
        assertThat(worker.await("end")).as("%s", worker.said).isTrue();
        long nanos = System.nanoTime() - start;
        worker.await("begin");
        TimeUnit.NANOSECONDS.sleep(random.nextLong(nanos));
        worker.kill();
        assertThat(worker.complaints()).isEmpty();
        shop.verifyAfter(worker, job);
        if (Iterables.getLast(worker.said).equals("begin")) {
          killed++;
        } else {
          between++;
        }
      }
    }
    return kills
        + " kills during a job and "
        + between
        + " between jobs: all of "
        + shop.acknowledgedRepairs()
        + " acknowledged repairs are there";
  }
}
