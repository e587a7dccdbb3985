package dev.weir.services.runtime;

import dev.weir.clients.kube.Caller;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Runs the work of each key on a virtual thread, one run at a time for a key and a bounded number
 * in all. Triggers that come during a run fold into one more run. Urgent work takes the next free
 * worker ahead of routine work, and a run that waits gives its worker up. So does, when urgent work
 * is in line, a run that a slow API server or webhook holds up.
 */
final class WorkQueue {
  private static final Duration LOOK_AT_HELD_UP = Duration.ofMillis(500);

  /** Runs may be held up because the server is overloaded, so their number has a bound too. */
  private static final int HELD_UP_PER_WORKER = 3;

  private final Consumer<Turn> work;
  private final ScheduledExecutorService clock;
  private final Map<Key, Turn> active = new HashMap<>();
  private final Map<Key, ScheduledFuture<?>> timers = new HashMap<>();
  private final SequencedSet<Turn> urgentLine = new LinkedHashSet<>();
  private final SequencedSet<Turn> routineLine = new LinkedHashSet<>();
  private final Set<Turn> atWork = new HashSet<>();
  private final Set<Turn> heldUp = new HashSet<>();
  private final int workers;
  private boolean isLookDue;
  private boolean open;

  WorkQueue(int workers, ScheduledExecutorService clock, Consumer<Turn> work) {
    this.workers = workers;

    this.clock = clock;
    this.work = work;
  }

  /** One key's place in the queue, from its first trigger until no run is due. */
  final class Turn {
    private final Key key;
    private final Semaphore admitted = new Semaphore(0);
    private final Semaphore news = new Semaphore(0);
    private final Caller caller = new Caller();
    private boolean due;
    private boolean urgent;
    private boolean routineRun;
    private boolean awaited;

    private Turn(Key key) {
      this.key = key;
    }

    Key key() {
      return key;
    }

    Caller caller() {
      return caller;
    }

    /** Whether nothing but a timer, or the start of the process, led to this run. */
    boolean isRoutine() {
      return routineRun;
    }

    boolean isSuperseded() {
      synchronized (WorkQueue.this) {
        return due && urgent;
      }
    }

    /** Waits without a worker for a nudge or a trigger, or until the time is up. */
    void pause(Duration longest) {
      release(this);
      try {
        if (news.tryAcquire(longest.toMillis(), TimeUnit.MILLISECONDS)) {
          news.drainPermits();
        }
      } catch (InterruptedException e) {
        throw new WeirException("interrupted", e);
      } finally {
        admit(urgentLine);
      }
    }

    /** Goes to the back of the routine line. */
    void stepAside() {
      release(this);
      admit(routineLine);
    }

    private void admit(SequencedSet<Turn> line) {
      synchronized (WorkQueue.this) {
        (awaited || (due && urgent) ? urgentLine : line).add(this);
        dispatch();
      }
      admitted.acquireUninterruptibly();
    }

    private void runWhileDue() {
      do {
        admit(routineLine);
        begin();
        try {
          work.accept(this);
        } finally {
          release(this);
        }
      } while (isDueAgain());
    }

    private void begin() {
      synchronized (WorkQueue.this) {
        routineRun = !urgent;
        due = false;
        urgent = false;
        cancelTimer(key);
      }
    }

    private boolean isDueAgain() {
      synchronized (WorkQueue.this) {
        if (!due) {
          active.remove(key);
          WorkQueue.this.notifyAll();
        }
        return due;
      }
    }
  }

  /** Lets runs begin. Until then triggers only pile up, as they do on a standby. */
  synchronized void open() {
    open = true;
    dispatch();
  }

  /** Lets no further run begin or resume. */
  synchronized void close() {
    open = false;
    notifyAll();
  }

  /** Waits until no run is due or at work, or the queue is closed. */
  synchronized void awaitEmpty() {
    try {
      while (open && !active.isEmpty()) {
        wait();
      }
    } catch (InterruptedException e) {
      throw new WeirException("interrupted", e);
    }
  }

  synchronized void cancelTimers() {
    timers.values().forEach(timer -> timer.cancel(false));
    timers.clear();
  }

  synchronized void add(Key key, boolean urgent) {
    Turn turn = active.get(key);
    if (turn == null) {
      turn = new Turn(key);
      active.put(key, turn);
      Thread.ofVirtual().name("run " + key).start(turn::runWhileDue);
    }
    turn.due = true;
    turn.urgent |= urgent;
    turn.news.release();
    if (urgent && routineLine.remove(turn)) {
      urgentLine.add(turn);
      dispatch();
    }
  }

  /** Sets the key's timer, unless it is set for sooner. The start of any run clears it. */
  synchronized void addAfter(Key key, Duration delay) {
    ScheduledFuture<?> timer = timers.get(key);
    if (timer == null
        || timer.isDone()
        || timer.getDelay(TimeUnit.MILLISECONDS) > delay.toMillis()) {
      cancelTimer(key);
      timers.put(
          key, clock.schedule(() -> add(key, false), delay.toMillis(), TimeUnit.MILLISECONDS));
    }
  }

  /** Keeps a key that is queued or running out of the routine line, since another waits for it. */
  synchronized void hurry(Key key) {
    Turn turn = active.get(key);
    if (turn != null) {
      turn.awaited = true;
      if (routineLine.remove(turn)) {
        urgentLine.add(turn);
        dispatch();
      }
    }
  }

  /** Ends the pause of a run in progress, without asking for another run. */
  synchronized void nudge(Key key) {
    Turn turn = active.get(key);
    if (turn != null) {
      turn.news.release();
    }
  }

  synchronized boolean isIdle() {
    return atWork.isEmpty() && heldUp.isEmpty();
  }

  /** Whether runs wait because all workers are taken. */
  synchronized boolean hasLine() {
    return open && depth() > 0;
  }

  synchronized int depth() {
    return urgentLine.size() + routineLine.size();
  }

  private void cancelTimer(Key key) {
    ScheduledFuture<?> timer = timers.remove(key);
    if (timer != null) {
      timer.cancel(false);
    }
  }

  private synchronized void release(Turn turn) {
    atWork.remove(turn);
    heldUp.remove(turn);
    dispatch();
  }

  private void dispatch() {
    while (open && atWork.size() < workers && depth() > 0) {
      Turn next = (urgentLine.isEmpty() ? routineLine : urgentLine).removeFirst();
      atWork.add(next);
      next.admitted.release();
    }
    if (open && !urgentLine.isEmpty() && !isLookDue) {
      isLookDue = true;
      var _ = clock.schedule(this::passHeldUp, LOOK_AT_HELD_UP.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private synchronized void passHeldUp() {
    isLookDue = false;
    atWork.stream()
        .filter(turn -> turn.caller.isHeldUp())
        .limit(Math.min(urgentLine.size(), HELD_UP_PER_WORKER * workers - heldUp.size()))
        .forEach(heldUp::add);
    atWork.removeAll(heldUp);
    dispatch();
  }
}
