// When the report is written, and what it takes over from an earlier one.
#include "core/memory.h"
#include "formats/atomic_file.h"
#include "formats/text.h"
#include "scene/run/report/page.h"

// Writing it takes at most a hundredth of a run.
static const double least_seconds_apart = 30, least_costs_apart = 100;

// Tables are read in pieces as they grow, so that a stop never waits for a long one.
enum { MOST_UNREAD_BYTES = 1 << 20 };
enum { PROBE_SUBJECTS = 24, LEGS_KEPT = 20 };

double report_enter(scene_run *run, run_stage stage) {
    report_page *page = run->page;
    double now = wall_time();
    page->stage_seconds[page->stage] += now - page->entered_at;
    page->stage = stage;
    return page->entered_at = now;
}

tumble_status report_create(scene_run *run) {
    TRY(ALLOCATE(run->page, 1, "the report"));
    report_page *page = run->page;
    page->scene_name = run->scene->root->source;
    page->entered_at = wall_time();
    const char *draws = getenv("TUMBLE_REPORT_PICTURES");
    page->draws = !draws || strcmp(draws, "0") != 0;
    const notice_record *loaded = &run->scene->load_notices;
    page->notices.has_more = loaded->has_more;
    for (tumble_notice_kind kind = TUMBLE_NOTE; kind <= TUMBLE_WARNING; kind++)
        for (uint32_t i = 0; i < loaded->messages[kind].count; i++)
            notice_record_add(&page->notices, kind, loaded->messages[kind].names[i]);
    page->earlier_listener = notice_listen((notice_listener){&run->scene, &page->notices});
    return TUMBLE_OK;
}

void report_destroy(scene_run *run) {
    report_page *page = run->page;
    notice_listen(page->earlier_listener);
    for (size_t table = 0; table < MAX_TABLES; table++)
        history_free(&page->histories[table]);
    for (size_t i = 0; i < REPORT_PICTURES; i++)
        free(page->pictures[i].base64);
    notice_record_free(&page->notices);
    name_list_free(&page->earlier_legs);
    free(page);
}

// The text of a line that starts with `tag`, or NULL.
static const char *text_after(char *line, const char *tag) {
    if (strncmp(line, tag, strlen(tag)) != 0)
        return NULL;
    line += strlen(tag);
    line[strcspn(line, "<\r\n")] = '\0';
    html_restore_text(line);
    return line;
}

// The checkpoint has none of this, since its bytes must not depend on the clock or on where a run was broken off.
static void take_over(scene_run *run, FILE *earlier) {
    report_page *page = run->page;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, earlier) > 0;) {
        const char *text;
        report_take_over_picture(run, line);
        if ((text = text_after(line, NOTE_LINE)))
            notice_record_add(&page->notices, TUMBLE_NOTE, text);
        else if ((text = text_after(line, WARNING_LINE)))
            notice_record_add(&page->notices, TUMBLE_WARNING, text);
        else if ((text = text_after(line, LEG_LINE)) && page->earlier_legs.count < LEGS_KEPT)
            (void)name_list_add(&page->earlier_legs, text);
    }
    free(line);
}

void report_begin(scene_run *run) {
    for (uint32_t parts = 1; parts <= TUMBLE_ALL_PARTS; parts++)
        run->page->earlier_part_seconds[parts] = tumble_step_seconds(run->world, parts);
    run->page->due_at = report_enter(run, STAGE_REPORT) + least_seconds_apart;
    FILE *earlier =
        folder_has_foreign_report(&run->folder) ? NULL : fopen(folder_file(&run->folder, REPORT_FILE).text, "re");
    if (!earlier)
        return;
    take_over(run, earlier);
    (void)fclose(earlier);
}

static void warn(scene_run *run, const char *problem) {
    if (!run->page->has_warned)
        scene_notify(run->scene, TUMBLE_WARNING, node_find(run->scene->root, "output"), "%s: %s", problem,
                     tumble_last_error());
    run->page->has_warned = true;
}

static void read_tables(scene_run *run, uint64_t most_unread) {
    for (size_t table = 0; table < MAX_TABLES; table++) {
        history *own = &run->page->histories[table];
        if (run->tables[table].bytes <= own->bytes_read + most_unread)
            continue;
        size_t share = table < FIRST_PROBE_TABLE ? SIZE_MAX : MAX(PROBE_SUBJECTS / run->scene->output.probe_count, 1);
        if (history_catch_up(own, run->tables[table].path.text, MIN(share, HISTORY_MOST_SUBJECTS)))
            warn(run, "the report's plots lack some rows");
        own->bytes_read = run->tables[table].bytes;
    }
}

static tumble_status write_file(scene_run *run) {
    file_path path = folder_file(&run->folder, REPORT_FILE);
    REQUIRE(!folder_has_foreign_report(&run->folder), "%s was not written by a run, so it is left alone", path.text);
    atomic_file file;
    TRY(atomic_file_open(&file, path.text));
    locale_t hosts = use_c_locale();
    tumble_status status = report_write_page(file.stream, run);
    (void)uselocale(hosts);
    if (!status)
        return atomic_file_commit(&file);
    atomic_file_abandon(&file);
    return status;
}

static void write_report(scene_run *run) {
    read_tables(run, 0);
    double start = report_enter(run, STAGE_REPORT);
    if (run->page->status == TUMBLE_OK || run->page->status == TUMBLE_INTERRUPTED)
        report_draw_latest(run);
    report_enter(run, STAGE_REPORT);
    if (write_file(run))
        warn(run, "no report was written");
    double end = wall_time();
    run->page->due_at = end + fmax(least_seconds_apart, least_costs_apart * (end - start));
}

void report_keep_up(scene_run *run) {
    report_draw_if_due(run);
    if (report_enter(run, STAGE_REPORT) >= run->page->due_at)
        write_report(run);
    else
        read_tables(run, MOST_UNREAD_BYTES);
}

void report_finish(scene_run *run, tumble_status status, const char *message) {
    report_page *page = run->page;
    page->has_ended = true, page->status = status, page->message = message;
    report_enter(run, STAGE_REPORT);
    write_report(run);
}
