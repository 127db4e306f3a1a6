// Which columns of the tables are plotted, and which share a figure.
#include "core/memory.h"
#include "scene/run/report/page.h"
#include "scene/run/report/plot.h"

#include <float.h>

// A table has a panel if it has the first of these columns.
static const struct panel {
    const char *title, *columns[PLOT_MOST_LINES];
} panels[] = {
    {"Energy", {"kinetic", "rotational", "potential", TOTAL_ENERGY}},
    {NULL, {TOTAL_ENERGY}}, // its change
    {"Momentum", {"px", "py", "pz"}},
    {"Angular momentum", {"lx", "ly", "lz"}},
    {"Clusters", {"clusters"}},
    {"Count", {"count"}},
    {"Contacts", {"contacts"}},
    {"Largest overlap", {"max_overlap"}},
    {"Blow-ups", {"blow_ups"}},
    {"Mass", {"mass", "bound_mass"}},
    {"Mass rate", {"mass_rate"}},
    {"Solid fraction", {"solid_fraction"}},
    {"Coordination", {"coordination"}},
    {"Position", {"x", "y", "z"}},
    {"Velocity", {"vx", "vy", "vz"}},
    {"Spin", {"wx", "wy", "wz"}},
    {"Contact force", {"fx", "fy", "fz"}},
    {"Contact torque", {"tx", "ty", "tz"}},
    {"Stress", {"sxx", "syy", "szz", "syz", "szx", "sxy"}},
    {"Axes", {"a", "b", "c"}},
    {"Position", {"position"}},
    {"Speed", {"speed", "rim_speed"}},
    {"Effort", {"effort"}},
    {"Slip", {"slip"}},
    {"Sinkage", {"sinkage"}},
    {"Force", {"pull", "load"}},
    {"Torque", {"torque"}},
};

// An energy too near zero to divide by, like one that contacts take from, has its change shown as it is.
static void show_change(plot *figure, const tumble_scene *scene) {
    plot_line *total = figure->lines;
    double start = total->points[0].value, size = 0;
    for (size_t i = 0; i < total->count; i++)
        size = fmax(size, fabs(total->points[i].value));
    bool is_relative = !scene_has_contacts(scene) && fabs(start) > 1e-9 * size;
    figure->title = is_relative ? "Relative change in total energy" : "Change in total energy";
    for (size_t i = 0; i < total->count; i++) {
        double change = (total->points[i].value - start) / (is_relative ? fabs(start) : 1);
        total->points[i].value = fmax(-DBL_MAX, fmin(change, DBL_MAX));
    }
}

static bool fill_plot(plot *figure, const struct panel *panel, const history *table, const history_subject *subject,
                      const tumble_scene *scene) {
    figure->title = panel->title, figure->line_count = 0;
    for (size_t i = 0; i < PLOT_MOST_LINES && panel->columns[i]; i++) {
        const curve *values = history_curve(table, subject, panel->columns[i]);
        if (!values && i == 0)
            return false;
        if (!values)
            continue;
        plot_line *line = &figure->lines[figure->line_count++];
        line->name = panel->columns[i];
        line->count = curve_list(values, line->points);
    }
    if (!panel->title)
        show_change(figure, scene);
    return true;
}

static void write_constants(FILE *stream, const plot *figure, bool is_first) {
    if (is_first && figure->lines[0].count == 1)
        (void)fprintf(stream, "The only row, at time %.10g — ", figure->lines[0].points[0].time);
    else if (is_first)
        (void)fputs("Unchanging — ", stream);
    (void)fprintf(stream, "<span>%s:", figure->title);
    for (size_t i = 0; i < figure->line_count; i++) {
        if (figure->line_count > 1)
            (void)fprintf(stream, "%s %s", i ? "," : "", figure->lines[i].name);
        (void)fprintf(stream, " %.9g", figure->lines[i].points[0].value + 0);
    }
    (void)fputs(".</span>\n", stream);
}

// What never changes gets a few words, in place of a figure.
static void write_subject(FILE *stream, const history *table, const history_subject *subject, const tumble_scene *scene,
                          plot *figure) {
    if (*subject->title) {
        (void)fputs("<h3>", stream);
        html_write_text(stream, subject->title, MOST_NAME_BYTES);
        (void)fputs("</h3>", stream);
    }
    (void)fputs("<div class='figures'>\n", stream);
    for (const struct panel *panel = panels; panel < panels + COUNT_OF(panels); panel++)
        if (fill_plot(figure, panel, table, subject, scene) && !plot_is_flat(figure))
            plot_write(stream, figure);
    (void)fputs("</div><p class='constants'>", stream);
    size_t constants = 0;
    for (const struct panel *panel = panels; panel < panels + COUNT_OF(panels); panel++)
        if (fill_plot(figure, panel, table, subject, scene) && plot_is_flat(figure))
            write_constants(stream, figure, constants++ == 0);
    (void)fputs("</p>\n", stream);
}

static void write_table(FILE *stream, const scene_run *run, size_t index, plot *figure) {
    static const char *const titles[] = {"Energy and momentum", "Tracked joints", "Tracked bodies", "Probe "};
    const history *table = &run->page->histories[index];
    if (!table->subject_count)
        return;
    (void)fprintf(stream, "<section><h2>%s", titles[MIN(index, FIRST_PROBE_TABLE)]);
    if (index >= FIRST_PROBE_TABLE)
        html_write_text(stream, run->scene->output.probes[index - FIRST_PROBE_TABLE].name, MOST_NAME_BYTES);
    (void)fputs("</h2>\n", stream);
    if (table->has_others) {
        (void)fprintf(stream, "<p>These are the first %zu; the rest are in <code>", table->subject_count);
        html_write_text(stream, run->tables[index].path.text + strlen(folder_file(&run->folder, "").text),
                        MOST_NAME_BYTES);
        (void)fputs("</code>.</p>\n", stream);
    }
    for (size_t i = 0; i < table->subject_count; i++)
        write_subject(stream, table, &table->subjects[i], run->scene, figure);
    (void)fputs("</section>\n", stream);
}

tumble_status report_write_plots(FILE *stream, const scene_run *run) {
    plot *figure;
    TRY(ALLOCATE(figure, 1, "the report's plots"));
    for (size_t table = 0; table < MAX_TABLES; table++)
        write_table(stream, run,
                    table == JOINTS_TABLE  ? TRACK_TABLE
                    : table == TRACK_TABLE ? JOINTS_TABLE
                                           : table,
                    figure);
    free(figure);
    return TUMBLE_OK;
}
