package io.drpml.cli.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.PathStatus;
import io.drpml.cli.records.Resources;
import io.drpml.cli.records.Sample;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class MetricsEndpointTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @Test
  void eachScrapeGetsAFreshSampleWithItsLabelsAsText() throws IOException {
    AtomicLong messages = new AtomicLong(7);
    int port;
    try (MetricsEndpoint endpoint =
        new MetricsEndpoint(new InetSocketAddress(LOOPBACK, 0), () -> sample(messages.get()))) {
      port = endpoint.port();
      assertThat(scrape(port).lines())
          .contains(
              "drpml_verified_messages_total 7.0",
              "drpml_path_checksum_failures_total{peer=\"2\",rail=\"a\\\"} 1\\nb\"} 412.0",
              "drpml_path_injected_corruptions_total{peer=\"2\",rail=\"gm\"} 9.0",
              "drpml_open_files 4.0");
      messages.set(8);
      assertThat(scrape(port).lines()).contains("drpml_verified_messages_total 8.0");
    }

    new ServerSocket(port, 1, LOOPBACK).close();
  }

  @Test
  void aPortInUseIsNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, LOOPBACK)) {
      InetSocketAddress address = new InetSocketAddress(LOOPBACK, taken.getLocalPort());

      assertThatThrownBy(() -> new MetricsEndpoint(address, () -> sample(0)).close())
          .hasMessageContaining("Cannot serve metrics on " + address);
    }
  }

  private static String scrape(int port) throws IOException {
    try (InputStream in =
        URI.create("http://localhost:" + port + "/metrics").toURL().openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static Sample sample(long messages) {
    PathStatus path =
        new PathStatus(
            2, "a\"} 1\nb", PathStatus.State.ACTIVE, 1, 2, 3, 4, 5, 412, Duration.ofMillis(1));
    return new Sample(
        Instant.EPOCH,
        messages,
        0,
        0,
        new Resources(1, 2, 3, 4),
        List.of(path),
        List.of(new Sample.Injected(2, "gm", 8, 9)));
  }
}
