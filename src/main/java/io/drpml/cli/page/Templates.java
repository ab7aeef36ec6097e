package io.drpml.cli.page;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheFactory;
import com.github.mustachejava.resolver.ClasspathResolver;
import java.io.StringWriter;
import java.io.Writer;

/** Fills in the templates that lie beside this class. */
final class Templates {
  private static final MustacheFactory FACTORY =
      new DefaultMustacheFactory(new ClasspathResolver("io/drpml/cli/page")) {
        /** XML has no escape for a control character. */
        @Override
        public void encode(String value, Writer writer) {
          super.encode(Text.printable(value), writer);
        }
      };

  private Templates() {}

  static String fill(String name, Object values) {
    return FACTORY.compile(name + ".mustache").execute(new StringWriter(), values).toString();
  }
}
