package dev.weir.clients.kube;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.EventListener;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okhttp3.internal.concurrent.TaskRunner;

/** Makes an HTTP client cheap enough to have one for each of hundreds of clusters. */
final class RemoteHttp {
  /**
   * OkHttp gives each HTTP/2 connection a thread that reads it, and has no public way to make that
   * a virtual one. The local cluster keeps a platform thread, so that builds which occupy every
   * core cannot keep the Lease from being renewed.
   */
  private static final TaskRunner VIRTUAL_THREADS =
      new TaskRunner(
          new TaskRunner.RealBackend(Thread.ofVirtual().name("remote cluster").factory()),
          Logger.getLogger(TaskRunner.class.getName()));

  private RemoteHttp() {}

  static OkHttpClient.Builder from(OkHttpClient http) {
    OneHandshake handshake = new OneHandshake(http.connectionPool());
    return http.newBuilder()
        .taskRunner$okhttp(VIRTUAL_THREADS)
        .addInterceptor(handshake)
        .eventListener(handshake);
  }

  /**
   * Requests that start together would each open a connection, and OkHttp would close all but one
   * after their TLS handshakes. So the others give the first a moment to connect or fail.
   */
  private static final class OneHandshake extends EventListener implements Interceptor {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    private final ConnectionPool pool;
    private CountDownLatch attempt = new CountDownLatch(0);

    OneHandshake(ConnectionPool pool) {
      this.pool = pool;
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
      CountDownLatch own = new CountDownLatch(1);
      try {
        if (pool.connectionCount() == 0) {
          CountDownLatch first = join(own);
          if (!first.equals(own)) {
            var _ = first.await(LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
          }
        }
        return chain.proceed(chain.request());
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      } finally {
        own.countDown();
      }
    }

    /** The attempt that is under way, or else this one. */
    private synchronized CountDownLatch join(CountDownLatch own) {
      if (attempt.getCount() == 0) {
        attempt = own;
      }
      return attempt;
    }

    @Override
    public synchronized void connectionAcquired(Call call, okhttp3.Connection connection) {
      attempt.countDown();
    }
  }
}
