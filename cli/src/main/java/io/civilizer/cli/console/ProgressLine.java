package io.civilizer.cli.console;

import com.google.common.base.CharMatcher;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Shows what slow work is doing. A terminal gets one line that is redrawn, and that gives way to
 * any other output. A log gets a line for each phase.
 */
public final class ProgressLine {
  /** Quicker work shows nothing. */
  public static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final String ERASE = "\r\033[K";

  /** A terminal then cuts a long line off. Of a wrapped one, only the end could be erased. */
  private static final String NO_WRAP = "\033[?7l";

  private static final String WRAP = "\033[?7h";
  private static final long REDRAW_MILLIS = 250;
  private static final Pattern COUNT = Pattern.compile(": \\d+ of \\d+");

  private final PrintWriter screen;
  private final boolean isTerminal;
  private final Duration patience;

  private @Nullable Work work;
  private boolean isDrawn;
  private boolean isMidLine;

  /** The stream whose buffer may hold the end of a line that the screen has begun. */
  private Writer written = Writer.nullWriter();

  public ProgressLine(PrintWriter screen, boolean isTerminal, Duration patience) {
    this.screen = screen;
    this.isTerminal = isTerminal;
    this.patience = patience;
  }

  /** Work that may turn out to be slow. Without one, steps are not shown. */
  public synchronized Work during(String what) {
    Work begun = new Work(what);
    work = begun;
    return begun;
  }

  /** Has the present work, which is known to be slow, show its steps at once. */
  public synchronized void showAtOnce() {
    if (work != null) {
      work.isEager = true;
    }
  }

  public synchronized void step(String step) {
    if (work != null && (isTerminal || !COUNT.matcher(step).find())) {
      // A step names tables and files, whose names may hold anything.
      work.step = CharMatcher.javaIsoControl().replaceFrom(step, ' ');
      work.show();
    }
  }

  /** A stream that may lead to the same screen. */
  public Writer beside(Writer stream) {
    return new FilterWriter(stream) {
      @Override
      public void write(int character) throws IOException {
        write(new char[] {(char) character}, 0, 1);
      }

      @Override
      public void write(String text, int offset, int length) throws IOException {
        write(text.substring(offset, offset + length).toCharArray(), 0, length);
      }

      @Override
      public void write(char[] text, int offset, int length) throws IOException {
        synchronized (ProgressLine.this) {
          if (length > 0) {
            erase();
            out.write(text, offset, length);
            isMidLine = text[offset + length - 1] != '\n';
            written = out;
            if (work != null) {
              work.silentSince = System.nanoTime();
            }
          }
        }
      }
    };
  }

  private void erase() {
    if (isDrawn) {
      screen.print(ERASE);
      screen.flush();
      isDrawn = false;
    }
  }

  /** Closing it takes the line away. */
  public final class Work implements AutoCloseable {
    private final Timer clock = new Timer("civilizer-progress", true);
    private long silentSince = System.nanoTime();
    private String step;
    private String logged = "";
    private boolean isEager;

    private Work(String what) {
      step = what;
      clock.schedule(
          new TimerTask() {
            @Override
            public void run() {
              synchronized (ProgressLine.this) {
                show();
              }
            }
          },
          Math.max(REDRAW_MILLIS, patience.toMillis()),
          REDRAW_MILLIS);
    }

    private void show() {
      Duration silence = Duration.ofNanos(System.nanoTime() - silentSince);
      if (work != this || isMidLine || (!isEager && silence.compareTo(patience) < 0)) {
        return;
      }
      new PrintWriter(written).flush();
      if (isTerminal) {
        long seconds = silence.toSeconds();
        screen.print(ERASE + NO_WRAP + step + (seconds > 0 ? " (" + seconds + " s)" : "") + WRAP);
        isDrawn = true;
      } else if (!step.equals(logged)) {
        screen.println(step + " ...");
        logged = step;
      }
      screen.flush();
    }

    @Override
    public void close() {
      synchronized (ProgressLine.this) {
        clock.cancel();
        erase();
        work = null;
      }
    }
  }
}
