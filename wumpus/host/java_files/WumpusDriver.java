package wumpusdriver;

import java.io.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;

/**
 * Plays a Java agent. pipe.py describes the lines that it reads and writes.
 * The arguments are the folder of the agent's classes, the name of its class, and the method that decides.
 */
public final class WumpusDriver {
    private static final String[] PERCEPTS = {"stench", "breeze", "glitter", "bump", "scream"};
    private static final List<String> IRVINE_ACTIONS =
        Arrays.asList("FORWARD", "TURN_LEFT", "TURN_RIGHT", "GRAB", "SHOOT", "CLIMB");
    private static final String[] ACTIONS = {"FORWARD", "LEFT", "RIGHT", "TAKE", "FIRE", "CLIMB"};
    private static final String DONE = "{\"value\": true}";
    private static final Map<String, byte[]> CLASS_FILES = new HashMap<>();

    private final Path folder;
    private final String className;
    private final boolean isController;
    private Class<?> kind;
    private Method decider;
    private Object agent;

    private WumpusDriver(String[] arguments) {
        folder = Paths.get(arguments[0]);
        className = arguments[1];
        isController = arguments[2].equals("process");
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        OutputStream replies = new FileOutputStream(FileDescriptor.out);
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, "UTF-8"));
        System.setOut(System.err);
        System.setIn(new InputStream() {  // An agent that waits for the keyboard gets an empty line at once.
            @Override public int read() { return '\n'; }

            @Override public int read(byte[] bytes, int start, int most) {
                if (most == 0) return 0;
                bytes[start] = '\n';
                return 1;
            }
        });
        WumpusDriver driver = new WumpusDriver(arguments);
        for (String line; (line = requests.readLine()) != null; ) {
            String reply;
            try {
                reply = driver.replyTo(line);
            } catch (Throwable error) {
                driver.forgetIfFull(error);
                reply = describe(error, "exception");
            }
            replies.write(("\u0001wumpus " + reply + "\n").getBytes("UTF-8"));
        }
        Runtime.getRuntime().halt(0);  // The agent may have started threads.
    }

    private String replyTo(String line) throws Exception {
        if (line.startsWith("{\"event\": \"step\"")) return step(line);
        if (line.startsWith("{\"event\": \"reset\"")) return reset();
        return line.startsWith("{\"event\": \"load\"") ? load() : restart();
    }

    private String load() {
        String name = isController ? "process" : "getAction";
        try {
            restart();
            return "{\"value\": [\"" + name + "\", [], false]}";
        } catch (NoSuchMethodException error) {
            String message = "the class needs a public " + name + ", and a constructor without arguments.";
            return fault("load", "", 0, message, "");
        } catch (Throwable error) {
            return describe(error, "load");
        }
    }

    /** A new class loader gives every static field its first value. None of the agent's code runs yet. */
    private String restart() throws Exception {
        agent = null;
        kind = Class.forName(className, false, new Loader());
        decider = isController
            ? kind.getMethod("process", Set.class)
            : kind.getMethod("getAction", boolean.class, boolean.class, boolean.class, boolean.class, boolean.class);
        decider.setAccessible(true);
        kind.getDeclaredConstructor();
        return DONE;
    }

    private String reset() throws Exception {
        if (agent == null || !isController) {
            Constructor<?> constructor = kind.getDeclaredConstructor();
            constructor.setAccessible(true);
            agent = constructor.newInstance();
            if (isController) controller().getMethod("setOut", PrintStream.class).invoke(agent, System.err);
        }
        if (isController) controller().getMethod("reset").invoke(agent);
        return DONE;
    }

    private Class<?> controller() throws ClassNotFoundException {
        return kind.getClassLoader().loadClass("org.projog.wumpus.GameController");
    }

    private String step(String line) throws Exception {
        Object[] flags = new Object[PERCEPTS.length];
        for (int i = 0; i < flags.length; i++) flags[i] = line.contains(PERCEPTS[i]);
        Object action = isController ? decider.invoke(agent, perceptsIn(line)) : decider.invoke(agent, flags);
        String name = action == null ? "null" : ((Enum<?>) action).name();
        if (isController) return name;
        return IRVINE_ACTIONS.contains(name) ? ACTIONS[IRVINE_ACTIONS.indexOf(name)] : "";
    }

    private Set<Object> perceptsIn(String line) throws ClassNotFoundException {
        Set<Object> percepts = new LinkedHashSet<>();
        for (Object each : kind.getClassLoader().loadClass("org.projog.wumpus.model.Percept").getEnumConstants()) {
            if (line.contains(((Enum<?>) each).name().toLowerCase(Locale.ROOT))) percepts.add(each);
        }
        return percepts;
    }

    /** After an OutOfMemoryError, drops the agent, because reporting the error needs some free memory. */
    private void forgetIfFull(Throwable error) {
        if (error instanceof OutOfMemoryError || error.getCause() instanceof OutOfMemoryError) {
            agent = null;
            kind = null;
            decider = null;
        }
    }

    private static String describe(Throwable error, String kind) {
        while ((error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError)
                && error.getCause() != null) {
            error = error.getCause();
        }
        if (error instanceof OutOfMemoryError) kind = "memory";
        String type = error.getClass().getSimpleName();
        String message = error.getMessage() == null ? type : type + ": " + error.getMessage();
        for (StackTraceElement frame : error.getStackTrace()) {
            boolean isAgents = CLASS_FILES.containsKey(frame.getClassName()) && frame.getFileName() != null;
            if (isAgents) return fault(kind, frame.getFileName(), Math.max(0, frame.getLineNumber()), message, type);
        }
        return fault(kind, "", 0, message, type);
    }

    private static String fault(String kind, String file, int line, String message, String subject) {
        String place = "[" + quoted(file) + ", " + line + ", 0]";
        return "{\"faults\": [[" + String.join(", ", quoted(kind), place, quoted(message), quoted(subject)) + "]]}";
    }

    private static String quoted(String text) {
        String line = text.substring(0, Math.min(text.length(), 600)).replaceAll("[\\s\\p{Cntrl}]+", " ");
        return '"' + line.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private final class Loader extends ClassLoader {
        /** Bypasses the driver's own loader, which would find the agent's classes and keep them for good. */
        Loader() {
            super(ClassLoader.getSystemClassLoader().getParent());
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            synchronized (CLASS_FILES) {  // Asking the parent loader first would cost an exception for each class.
                Class<?> loaded = findLoadedClass(name);
                if (loaded != null) return loaded;
                return CLASS_FILES.containsKey(name) ? findClass(name) : super.loadClass(name, resolve);
            }
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            try {
                byte[] bytes = CLASS_FILES.get(name);
                if (bytes == null) bytes = Files.readAllBytes(folder.resolve(name.replace('.', '/').concat(".class")));
                CLASS_FILES.put(name, bytes);
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException error) {
                throw new ClassNotFoundException(name);
            }
        }
    }
}
