import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.ToolProvider;

/**
 * Writes the classes that forward JDBC's methods to the driver. The build runs it with the output folder as argument.
 * It reads the interfaces of Java 17 from the compiler, so every JDK writes the same classes.
 */
@SuppressWarnings("DefaultPackage") // A program in one file, which java runs from its source.
public final class GenerateForwarding {
    private static final String PACKAGE = "io.cpool.jdbc.internal.handle";

    /** The handle that the class extends implements the method. */
    private static final String BY_HAND = "";

    /** The call touches nothing but its own object, so it is only refused after the borrow. */
    private static final String LOCAL = "try { return $RESULT(beforeLocalCall().$CALL); } $CATCH_IF_LIVE";

    /** The call may reach the server, so the borrow cannot end as clean while it runs. */
    private static final String COUNTED = counted("return $RESULT(beforeWork().$CALL);");

    /** The same for new work, which a keyed handle refuses while its thread has another key. */
    private static final String WORK = work("return $RESULT(beforeWork().$CALL);");

    /** The same for a call that can neither see a setting nor start a transaction. */
    private static final String QUIET = counted("return $RESULT(raw.$CALL);");

    private static final String FREE = "if (isLive()) { " + QUIET + " }";

    private static final List<Rule> STATEMENT = List.of(
            rule("close|isClosed|closeOnCompletion|getConnection|setQueryTimeout", BY_HAND),
            rule("addBatch\\(java.lang.String\\)", BY_HAND),
            rule("addBatch", "requireOwnKey(); " + LOCAL),
            rule("execute(Large)?Batch|get(Parameter)?MetaData", work("return beforePossibleRun().$CALL;")),
            rule("executeQuery", run("WITH_ROWS")),
            rule("execute(Large)?Update", run("WITH_COUNT")),
            rule("execute", run("NO")),
            rule("cancel", "if (!isLeftBehind()) { " + QUIET + " }"),
            rule("set(Blob|N?Clob)", WORK),
            rule(".*", LOCAL));

    private static final List<Rule> VALUE =
            List.of(rule("free", FREE), rule("set.*|truncate", WORK), rule(".*", COUNTED));

    /** For each method, the first rule that matches its name, or its name and parameters, applies. */
    private static final List<Forwarder> FORWARDERS = List.of(
            new Forwarder(
                    "Connection",
                    "ConnectionHandle",
                    "Session session, PoolEntry<Connection> entry",
                    "session, entry",
                    List.of(
                            rule(
                                    "close|abort|isClosed|isValid|commit|rollback\\(\\)|getTypeMap|getClientInfo\\(\\)",
                                    BY_HAND),
                            rule("setShardingKey.*", counted("return beforeSharding().$CALL;")),
                            rule("set.*", BY_HAND),
                            rule(
                                    "createStatement",
                                    work("return track(new ForwardingStatement(this, beforePrepare(null).$CALL));")),
                            rule("prepareStatement", prepare("Prepared")),
                            rule("prepareCall", prepare("Callable")),
                            rule(
                                    "getMetaData",
                                    counted("return new ForwardingDatabaseMetaData(this, session.raw.$CALL);")),
                            rule("create(Blob|N?Clob)", work("return guard(beforeWork().$CALL);")),
                            rule("getAutoCommit", counted("return session.modes.autoCommit();")),
                            rule("isReadOnly", counted("return session.modes.readOnly();")),
                            rule("getTransactionIsolation", counted("return session.modes.isolation();")),
                            rule("getClientInfo", counted("return beforeSeeingSettings().$CALL;")),
                            rule(
                                    "(get|clear)Warnings|(begin|end)Request|nativeSQL|get(Holdability|NetworkTimeout)",
                                    counted("return session.raw.$CALL;")),
                            rule("rollback|releaseSavepoint", COUNTED),
                            rule(".*", WORK))),
            new Forwarder(
                    "SharedConnection",
                    "Connection",
                    "SharedConnection",
                    "Lender lender, Session session",
                    "lender, session",
                    List.of(
                            rule("setSavepoint|setShardingKey.*", shared("")),
                            rule("set.*|close|abort|isClosed|isValid|commit|rollback\\(\\)", BY_HAND),
                            rule("createArrayOf|getAutoCommit|getMetaData|(get|clear)Warnings", BY_HAND),
                            rule(".*", shared("")))),
            new Forwarder(
                    "SharedMetaData",
                    "DatabaseMetaData",
                    "SharedMetaData",
                    "SharedConnection owner, DatabaseMetaData first",
                    "owner, first",
                    List.of(
                            rule("getConnection", BY_HAND),
                            rule("getDriverM..orVersion", "return first.$CALL;"),
                            rule(".*", shared("getMetaData().")))),
            objectHandle("Statement", "StatementHandle<Statement>", "", ", null, Effects.NONE", STATEMENT),
            objectHandle(
                    "PreparedStatement",
                    "StatementHandle<PreparedStatement>",
                    ", String sql, Effects effects",
                    ", sql, effects",
                    STATEMENT),
            objectHandle(
                    "CallableStatement",
                    "StatementHandle<CallableStatement>",
                    ", String sql, Effects effects",
                    ", sql, effects",
                    STATEMENT),
            objectHandle(
                    "ResultSet",
                    "ResultSetHandle",
                    ", StatementHandle<?> statement",
                    ", statement",
                    List.of(
                            rule("close|isClosed|getStatement", BY_HAND),
                            rule("insertRow", work("owner.beforeRun(\"INSERT\"); return beforeWork().$CALL;")),
                            rule("(update|delete|refresh)Row", WORK),
                            rule(".*", LOCAL))),
            objectHandle(
                    "DatabaseMetaData",
                    "MetaDataHandle",
                    "",
                    "",
                    List.of(
                            rule("getConnection|getURL", BY_HAND),
                            rule("getDriverM..orVersion", "return raw.$CALL;"), // JDBC does not let them throw.
                            rule(".*", WORK))),
            objectHandle("Blob", "JdbcObjectHandle<Blob>", "", "", VALUE),
            objectHandle("Clob", "JdbcObjectHandle<Clob>", "", "", VALUE),
            objectHandle("NClob", "JdbcObjectHandle<NClob>", "", "", VALUE),
            objectHandle("Ref", "JdbcObjectHandle<Ref>", "", "", VALUE));

    private record Rule(String methods, String body) {}

    private record Forwarder(
            String name, String type, String base, String parameters, String arguments, List<Rule> rules) {
        Forwarder(String type, String base, String parameters, String arguments, List<Rule> rules) {
            this(type, type, base, parameters, arguments, rules);
        }
    }

    private GenerateForwarding() {}

    private static Rule rule(String methods, String body) {
        return new Rule(methods, body);
    }

    private static Forwarder objectHandle(
            String type, String base, String parameters, String arguments, List<Rule> rules) {
        return new Forwarder(
                type, base, "ConnectionHandle owner, " + type + " raw" + parameters, "owner, raw" + arguments, rules);
    }

    private static String counted(String body) {
        return "enter(); try { " + body + " } catch (SQLException e) { throw fail(e); } finally { leave(); }";
    }

    /** The call goes to the connection that is held, which is taken for it if need be. */
    private static String shared(String path) {
        return "Connection held = enter(); try { return held." + path + "$CALL; } finally { leave(); }";
    }

    private static String work(String body) {
        return "requireOwnKey(); " + counted(body);
    }

    private static String run(String answer) {
        return work("Effects effects = toRun($SQL); var result = beforeExecute(effects, Effects.Overwrite." + answer
                + ").$CALL; afterExecute(effects); return $RESULT(result);");
    }

    private static String prepare(String kind) {
        return work("Effects effects = session.effectsOf(a0, true); return track(new Forwarding" + kind
                + "Statement(this, beforePrepare(effects).$CALL, a0, effects));");
    }

    public static void main(String[] args) throws IOException {
        Path folder = Files.createDirectories(Path.of(args[0], PACKAGE.split("\\.", -1)));
        var compiler = (JavacTask)
                ToolProvider.getSystemJavaCompiler().getTask(null, null, null, List.of("--release", "17"), null, null);
        for (Forwarder forwarder : FORWARDERS) {
            Path file = folder.resolve("Forwarding" + forwarder.name + ".java");
            String source = source(forwarder, compiler.getElements());
            if (!Files.exists(file) || !Files.readString(file).equals(source)) { // Or Maven would compile it all again.
                Files.writeString(file, source);
            }
        }
    }

    private static String source(Forwarder forwarder, Elements elements) {
        StringBuilder methods = new StringBuilder();
        Set<String> seen = new HashSet<>();
        for (ExecutableElement method : ElementFilter.methodsIn(
                elements.getAllMembers(elements.getTypeElement("java.sql." + forwarder.type)))) {
            String owner = method.getEnclosingElement().toString();
            if (owner.startsWith("java.sql.")
                    && !owner.equals("java.sql.Wrapper")
                    && !method.getModifiers().contains(Modifier.STATIC)
                    && !method.getModifiers().contains(Modifier.PRIVATE)
                    && seen.add(method.toString())) {
                methods.append(method(forwarder, method));
            }
        }
        return """
                // Generated by src/build/java/GenerateForwarding.java.
                package %1$s;

                import io.cpool.*;
                import io.cpool.jdbc.internal.session.Session;
                import io.cpool.jdbc.internal.sql.Effects;
                import java.sql.*;

                @org.jspecify.annotations.NullUnmarked
                @SuppressWarnings("deprecation")
                final class Forwarding%7$s extends %3$s implements %2$s {
                    Forwarding%7$s(%4$s) {
                        super(%5$s);
                    }
                %6$s}
                """.formatted(
                        PACKAGE,
                        forwarder.type,
                        forwarder.base,
                        forwarder.parameters,
                        forwarder.arguments,
                        methods,
                        forwarder.name);
    }

    private static String method(Forwarder forwarder, ExecutableElement method) {
        String name = method.getSimpleName().toString();
        String body = forwarder.rules.stream()
                .filter(rule -> name.matches(rule.methods) || method.toString().matches(rule.methods))
                .findFirst()
                .orElseThrow()
                .body;
        if (body.equals(BY_HAND)) {
            return "";
        }
        List<String> parameters = new ArrayList<>();
        List<String> arguments = new ArrayList<>();
        for (VariableElement parameter : method.getParameters()) {
            String variable = "a" + parameters.size();
            parameters.add(parameter.asType() + " " + variable);
            arguments.add(argument(parameter.asType().toString()).formatted(variable));
        }
        String returns = method.getReturnType().toString();
        body = body.replaceAll("\\$RESULT\\((.*?)\\);", result(forwarder.type, returns) + ";")
                .replace("$CATCH_IF_LIVE", "catch (SQLException e) { throw failIfLive(e); }")
                .replace("$SQL", parameters.isEmpty() ? "" : "a0")
                .replace("$CALL", name + "(" + String.join(", ", arguments) + ")");
        return "\n    @Override\n    public %s%s %s(%s)%s {\n%s    }\n"
                .formatted(
                        method.getTypeParameters().isEmpty() ? "" : "<T> ",
                        returns,
                        name,
                        String.join(", ", parameters),
                        method.getThrownTypes().isEmpty() ? "" : " throws SQLException",
                        layOut(returns.equals("void") ? body.replace("return ", "") : body));
    }

    /** A guarded value goes to the driver as the driver's own. */
    private static String argument(String type) {
        return switch (type) {
            case "java.lang.Object", "java.sql.Blob", "java.sql.Clob", "java.sql.NClob", "java.sql.Ref" ->
                "JdbcObjectHandle.toDriverObject(%s)";
            case "java.lang.Object[]" -> "JdbcObjectHandle.toDriverObjects(%s)";
            default -> "%s";
        };
    }

    /** Only what can reach the connection is wrapped. */
    private static String result(String of, String type) {
        return switch (type) {
            case "java.sql.ResultSet" -> "results($1)";
            case "java.lang.Object", "java.sql.Blob", "java.sql.Clob", "java.sql.NClob", "java.sql.Ref" -> "guard($1)";
            case "T" -> "guard($1, a1)";
            case "java.io.InputStream", "java.io.Reader", "java.io.OutputStream", "java.io.Writer" ->
                of.endsWith("lob") ? "stream($1)" : "column($1)";
            default -> "$1";
        };
    }

    /** One statement a line, so that stack traces and debuggers can tell them apart. */
    private static String layOut(String body) {
        List<String> lines = new ArrayList<>();
        int depth = 2;
        for (String line : body.split("(?<=[;{]) |(?<=}) (?=})", -1)) {
            depth -= line.startsWith("}") ? 1 : 0;
            lines.add("    ".repeat(depth) + line + "\n");
            depth += line.endsWith("{") ? 1 : 0;
        }
        return String.join("", lines);
    }
}
