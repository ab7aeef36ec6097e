package io.drpml.transport.socket;

import static java.util.stream.Collectors.joining;

import com.google.common.net.InetAddresses;
import java.net.InetSocketAddress;
import java.util.BitSet;
import java.util.List;

/**
 * The addresses at which a peer may be. They are tried in turn, and one that proves right is kept.
 */
public final class Candidates {
  private final List<InetSocketAddress> addresses;
  private final BitSet refused = new BitSet(0);
  private int current;
  private int tried = 1;
  private boolean proven;

  public Candidates(List<InetSocketAddress> addresses) {
    this.addresses = List.copyOf(addresses);
  }

  public boolean isEmpty() {
    return addresses.isEmpty();
  }

  public InetSocketAddress current() {
    return addresses.get(current);
  }

  public boolean isGuess() {
    return !proven && addresses.size() > 1;
  }

  public void moveOnIfGuess() {
    if (isGuess()) {
      current = (current + 1) % addresses.size();
      tried = Math.max(tried, current + 1);
    }
  }

  public void onProven(InetSocketAddress address) {
    if (!proven) {
      current = addresses.indexOf(address);
      proven = true;
    }
    refused.clear();
  }

  /** Says whether the host answered the latest attempt with "nothing listens here". */
  public void setRefused(InetSocketAddress address, boolean isRefused) {
    refused.set(addresses.indexOf(address), isRefused);
  }

  public boolean isRefused() {
    return proven ? refused.get(current) : refused.cardinality() == addresses.size();
  }

  @Override
  public String toString() {
    return isEmpty()
        ? "no address that it could reach"
        : (proven ? List.of(current()) : addresses.subList(0, tried))
            .stream()
                .map(
                    address ->
                        InetAddresses.toUriString(address.getAddress()) + ":" + address.getPort())
                .collect(joining(" or "));
  }
}
