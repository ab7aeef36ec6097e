package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;

import io.drpml.bootstrap.AddressExchange;
import io.drpml.bootstrap.Placement;
import io.drpml.engine.Endpoint;
import io.drpml.faultinject.FaultCount;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.FaultPlan;
import io.drpml.faultinject.FaultyTransport;
import io.drpml.progress.ThreadedDriver;
import io.drpml.transport.Transport;
import io.drpml.transport.gm.Board;
import io.drpml.transport.gm.GmOptions;
import io.drpml.transport.gm.GmTransport;
import io.drpml.transport.socket.SocketTransport;
import io.drpml.transport.tcp.TcpTransport;
import io.drpml.wire.Identity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's membership of a job.
 *
 * <pre>{@code
 * try (Job job = Job.join()) {
 *   Communicator world = job.world();
 *   ...
 * }
 * }</pre>
 */
public final class Job implements AutoCloseable {
  private final Settings settings;
  private final ThreadedDriver driver;
  private final Communicator world;
  private final @Nullable FaultyTransport faulty;

  private Job(Identity self, Settings settings, Transport network) {
    this.settings = settings;
    FaultPlan plan = FaultPlan.parse(settings.get(Setting.FAULTS));
    faulty =
        plan.isEmpty()
            ? null
            : new FaultyTransport(network, plan, settings.get(Setting.SEED), self.rank());
    driver = ThreadedDriver.start(self, settings, faulty == null ? network : faulty, self.size());
    world = Endpoint.world(driver.engine());
  }

  /**
   * Joins the job that this process was started in, once all its ranks have. A process that no
   * launcher started is a job of one rank.
   */
  public static Job join() {
    return join(Settings.defaults());
  }

  /**
   * Like {@link #join()}. {@code DRPML_*} variables, and so {@code --set}, override the settings.
   */
  public static Job join(Settings defaults) {
    Settings settings = defaults.withEnvironment(System.getenv());
    Optional<Placement> launched = Placement.fromEnvironment(System.getenv());
    if (launched.isEmpty()) {
      return local(1, settings).get(0);
    }
    Placement placement = launched.get();
    SocketTransport transport = open(placement.identity(), settings);
    try {
      transport.setPeers(
          new AddressExchange(placement, settings).exchange(transport.localAddress()));
    } catch (RuntimeException e) {
      transport.close();
      throw e;
    }
    return new Job(placement.identity(), settings, transport);
  }

  /** Makes all ranks of a job in this JVM, on real loopback sockets. Each must be closed. */
  public static List<Job> local(int size, Settings settings) {
    return local(size, settings, UnaryOperator.identity());
  }

  /** The decorator goes between each rank's socket and its fault plan. */
  static List<Job> local(int size, Settings settings, UnaryOperator<Transport> decorator) {
    checkArgument(size > 0, "A job has at least 1 rank, not %s", size);
    long job = Placement.newJobId();
    List<SocketTransport> transports = new ArrayList<>();
    try {
      for (int rank = 0; rank < size; rank++) {
        transports.add(open(new Identity(job, rank, size), settings));
      }
    } catch (RuntimeException e) {
      transports.forEach(Transport::close);
      throw e;
    }
    List<InetSocketAddress> addresses =
        transports.stream().map(SocketTransport::localAddress).toList();
    transports.forEach(transport -> transport.setPeers(addresses));
    return IntStream.range(0, size)
        .mapToObj(
            rank ->
                new Job(
                    new Identity(job, rank, size), settings, decorator.apply(transports.get(rank))))
        .toList();
  }

  /** All ranks of the job. */
  public Communicator world() {
    return world;
  }

  public Settings settings() {
    return settings;
  }

  public Counters counters() {
    return driver.locked(driver.engine()::counters);
  }

  /** What the fault plan has done to the frames that this rank sent. */
  public FaultCount injected(FaultKind kind) {
    return driver.locked(() -> faulty == null ? FaultCount.NONE : faulty.count(kind));
  }

  /**
   * Cancels receives that have no message, waits until all that was sent is delivered, and takes
   * leave of the peers. It does not wait for them to close.
   *
   * @throws PeerFailedException if a send was never acknowledged, or was waiting for a receive that
   *     never came
   */
  @Override
  public void close() {
    driver.close();
  }

  private static GmOptions gmOptions(Settings settings) {
    return new GmOptions(
        settings.get(Setting.GM_MAX_BOARDS),
        settings.get(Setting.GM_PORT_BASE),
        settings.get(Setting.GM_MAX_PORTS),
        settings.get(Setting.GM_SEGMENT_SIZE),
        settings.get(Setting.GM_SOCKET_BUFFER),
        settings.get(Setting.GM_SEND_TOKENS),
        settings.get(Setting.GM_RECEIVE_TOKENS),
        settings.get(Setting.GM_OFFLOAD));
  }

  private static SocketTransport open(Identity self, Settings settings) {
    FaultPlan.parse(settings.get(Setting.FAULTS)).checkRanks(self.size());
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try {
      if (settings.get(Setting.TRANSPORT).equals("tcp")) {
        return new TcpTransport(loopback, self.job(), self.rank());
      }
      return new GmTransport(Board.discover(loopback::equals), gmOptions(settings));
    } catch (IOException e) {
      throw new DrpmlException(
          "Rank "
              + self.rank()
              + " cannot listen on "
              + loopback.getHostAddress()
              + ": "
              + e.getMessage(),
          e);
    }
  }
}
