package io.drpml.cli.metrics;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import io.drpml.PathStatus;
import io.drpml.cli.records.Sample;
import io.drpml.cli.records.Sample.Injected;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Serves a rank's sample at {@code /metrics}. */
public final class MetricsEndpoint implements AutoCloseable {
  private final HTTPServer server;

  /**
   * Starts to listen.
   *
   * @param samples is called once for each scrape, on a thread of the server
   */
  public MetricsEndpoint(InetSocketAddress address, Supplier<Sample> samples) throws IOException {
    checkArgument(!address.isUnresolved(), "There is no host %s", address.getHostString());
    PrometheusRegistry registry = new PrometheusRegistry();
    MultiCollector collector = () -> metrics(samples.get());
    registry.register(collector);
    try {
      server =
          HTTPServer.builder()
              .inetAddress(address.getAddress())
              .port(address.getPort())
              .registry(registry)
              .buildAndStart();
    } catch (BindException e) {
      throw new IOException("Cannot serve metrics on " + address + ": " + e.getMessage(), e);
    }
  }

  /** The port in use, which the system chose if the address gave 0. */
  int port() {
    return server.getPort();
  }

  @Override
  public void close() {
    server.close();
  }

  private static MetricSnapshots metrics(Sample sample) {
    Family<Sample> rank = new Family<>("drpml_", List.of(sample), each -> Labels.EMPTY);
    Family<PathStatus> paths =
        new Family<>("drpml_path_", sample.paths(), path -> labels(path.peer(), path.rail()));
    Family<PathStatus> states =
        new Family<>(
            "drpml_path_",
            sample.paths(),
            path ->
                labels(path.peer(), path.rail())
                    .add("state", Ascii.toLowerCase(path.state().name())));
    Family<Injected> injected =
        new Family<>(
            "drpml_path_injected_", sample.injected(), each -> labels(each.peer(), each.rail()));
    return MetricSnapshots.of(
        rank.counter("verified_messages", "Messages received and checked", Sample::messages),
        rank.counter("verified_bytes", "Bytes received and checked", Sample::bytes),
        rank.counter("wrong_messages", "Messages that were not as sent", Sample::wrong),
        rank.gauge("heap_bytes", "Heap after the last collection", s -> s.resources().heapBytes()),
        rank.gauge("resident_bytes", "Resident memory", s -> s.resources().residentBytes()),
        rank.gauge("threads", "Java threads", s -> s.resources().threads()),
        rank.gauge("open_files", "Open file descriptors", s -> s.resources().openFiles()),
        paths.counter("sent_fragments", "Fragments to the peer", PathStatus::fragmentsSent),
        paths.counter("sent_bytes", "Bytes to the peer", PathStatus::bytesSent),
        paths.counter(
            "lost_fragments",
            "Fragments to the peer found lost or damaged",
            PathStatus::retransmitted),
        paths.counter("received_frames", "Sound frames from the peer", PathStatus::framesReceived),
        paths.counter("received_bytes", "Sound bytes from the peer", PathStatus::bytesReceived),
        paths.counter(
            "checksum_failures", "Damaged frames from the peer", PathStatus::checksumFailures),
        paths.gauge(
            "round_trip_seconds", "Smoothed round trip", p -> p.roundTrip().toNanos() / 1e9),
        states.gauge("state", "1 for the state that the path is in", path -> 1),
        injected.counter("drops", "Frames to the peer dropped on purpose", Injected::dropped),
        injected.counter(
            "corruptions", "Frames to the peer damaged on purpose", Injected::corrupted));
  }

  private static Labels labels(int peer, String rail) {
    return Labels.of("peer", Integer.toString(peer), "rail", rail);
  }

  /** Metrics that have one value for each of the same subjects. */
  private record Family<T>(String prefix, List<T> subjects, Function<T, Labels> labels) {
    CounterSnapshot counter(String name, String help, ToDoubleFunction<T> value) {
      CounterSnapshot.Builder metric = CounterSnapshot.builder().name(prefix + name).help(help);
      for (T subject : subjects) {
        metric.dataPoint(
            CounterDataPointSnapshot.builder()
                .labels(labels.apply(subject))
                .value(value.applyAsDouble(subject))
                .build());
      }
      return metric.build();
    }

    GaugeSnapshot gauge(String name, String help, ToDoubleFunction<T> value) {
      GaugeSnapshot.Builder metric = GaugeSnapshot.builder().name(prefix + name).help(help);
      for (T subject : subjects) {
        metric.dataPoint(
            GaugeDataPointSnapshot.builder()
                .labels(labels.apply(subject))
                .value(value.applyAsDouble(subject))
                .build());
      }
      return metric.build();
    }
  }
}
