package dev.weir.services.runtime;

import io.kubernetes.client.extended.leaderelection.LeaderElectionRecord;
import io.kubernetes.client.extended.leaderelection.Lock;
import io.kubernetes.client.openapi.ApiException;
import java.util.function.Predicate;

/** A Lease that tells the {@link WriteFence} of each renewal, and of its release. */
record FencedLock(Lock lease, WriteFence fence) implements Lock {
  @Override
  public LeaderElectionRecord get() throws ApiException {
    return lease.get();
  }

  @Override
  public boolean create(LeaderElectionRecord record) {
    return write(record, lease::create);
  }

  @Override
  public boolean update(LeaderElectionRecord record) {
    return write(record, lease::update);
  }

  private boolean write(LeaderElectionRecord record, Predicate<LeaderElectionRecord> send) {
    if (!identity().equals(record.getHolderIdentity())) {
      fence.giveUp();
      return send.test(record);
    }
    WriteFence.Moment sent = fence.now();
    boolean written = send.test(record);
    if (written) {
      fence.renewed(sent);
    }
    return written;
  }

  @Override
  public String identity() {
    return lease.identity();
  }

  @Override
  public String describe() {
    return lease.describe();
  }
}
