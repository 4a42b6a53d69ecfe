package io.cpool.benchmarks.report;

import java.util.Locale;

/** The frame and the text that the charts share. */
public final class Svg {
    private Svg() {}

    public static String image(int width, int height, String title, CharSequence body) {
        return String.format(Locale.ROOT, """
                <svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %1$d %2$d' width='%1$d' height='%2$d' \
                font-family='Helvetica, Arial, sans-serif' font-size='12' fill='#222' role='img'>
                <title>%3$s</title>
                <rect width='100%%' height='100%%' fill='#fff'/>
                %4$s</svg>
                """, width, height, title, body);
    }

    public static String text(double x, double y, String attributes, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
        return String.format(Locale.ROOT, "<text x='%.1f' y='%.1f' %s>%s</text>\n", x, y, attributes, escaped);
    }
}
