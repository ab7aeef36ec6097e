package io.drpml.cli.bench;

/** What a benchmark measured. Its components are fields of the JSON form. */
interface Result {
  String text();
}
