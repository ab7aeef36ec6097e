package io.drpml.engine;

/** A probe. It ends when a message matches; a matched probe then holds that message. */
final class ProbeOperation extends Inquiry {
  private final boolean claims;

  ProbeOperation(Engine engine, Context context, int source, int tag, boolean claims) {
    super(engine, context, source, tag);
    this.claims = claims;
  }

  @Override
  boolean claimsMessage() {
    return claims;
  }

  @Override
  String kind() {
    return "probe for a message";
  }
}
