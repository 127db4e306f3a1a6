// The page: its style, how the run went, its notices and its scene.
#include "scene/run/report/page.h"

#include <inttypes.h>

enum { MOST_SCENE_BYTES = 64 << 10, MOST_GROUPS_NAMED = 12 };

// The policy keeps a browser from running or fetching anything. The lines' colours are Okabe and Ito's.
static const char head[] = REPORT_START
    "\n<html lang='en'><head><meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'; img-src "
    "data:\">\n<style>\n"
    ":root{color-scheme:light dark;--ink:#1b1f24;--faint:#5c6570;--rule:#e1e4e8;--paper:#fff;--shade:#f5f6f8}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--ink:#e6e8eb;--faint:#9ba4ae;--rule:#30363d;--paper:#14171b;"
    "--shade:#1e2228}}\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--paper);max-width:1240px;margin:0 auto;"
    "padding:24px;overflow-wrap:anywhere}\n"
    "h1{font-size:26px;margin:0 0 10px}h3{font-size:16px;margin:18px 0 8px}\n"
    "h2{font-size:18px;margin:28px 0 12px;padding-bottom:4px;border-bottom:1px solid var(--rule)}\n"
    "#outcome,.note,.warning{background:var(--shade);border-left:4px solid var(--mark);padding:6px 12px;margin:6px 0}\n"
    ".finished{--mark:#009e73}.failed{--mark:#d55e00}.stopped,.warning{--mark:#e69f00}.running,.note{--mark:#56b4e9}\n"
    ".warning:before{content:'Warning: ';font-weight:600}.note:before{content:'Note: ';font-weight:600}\n"
    "ul{list-style:none;padding:0}.leg,.constants,footer,th{color:var(--faint)}.leg,.constants,footer{font-size:13px}\n"
    ".constants span{margin-right:.8em}\n"
    ".columns,.figures{display:grid;gap:14px "
    "24px;grid-template-columns:repeat(auto-fill,minmax(min(340px,100%),1fr))}\n"
    "table{border-collapse:collapse;font-size:14px}th,td{text-align:left;vertical-align:top;padding:2px 10px 2px 0}\n"
    "th{font-weight:400;white-space:nowrap}.stages{width:100%}.stages td:last-child{width:100%;padding-right:0}\n"
    ".stages td{text-align:right;white-space:nowrap;vertical-align:middle;font-variant-numeric:tabular-nums}\n"
    ".part{font-size:13px}.part th{padding-left:16px}.part .bar{height:6px;background:#56b4e9}\n"
    ".bar{height:10px;background:#0072b2}figure{margin:0;break-inside:avoid;align-self:end}\n"
    "figcaption{font-size:13px}figcaption b{margin-right:6px}img,svg{display:block;width:100%;height:auto}\n"
    ".key{white-space:nowrap;margin-right:4px}.key:before{content:'';display:inline-block;width:12px;"
    "border-top:3px solid var(--line);margin:0 3px 3px 0}\n"
    "path{stroke:var(--rule)}rect{fill:none;stroke:var(--faint)}\n"
    "text{fill:var(--faint);font-size:12px;text-anchor:middle}text.y{text-anchor:end;dominant-baseline:central}\n"
    "polyline{fill:none;stroke:var(--line);stroke-width:1.5;stroke-linejoin:round;stroke-linecap:round}\n"
    "polyline:hover{stroke-width:3}.lone{stroke-width:6}\n"
    ".line0{--line:#0072b2}.line1{--line:#d55e00}.line2{--line:#009e73}.line3{--line:var(--ink)}"
    ".line4{--line:#e69f00}.line5{--line:#cc79a7}polyline.line3{stroke-width:1;stroke-dasharray:5 3}\n"
    ".key.line3:before{border-top:2px dashed}\n"
    "img{border:1px solid var(--rule);box-sizing:border-box}.picture{color:var(--faint)}\n"
    "pre{background:var(--shade);padding:12px;overflow:auto;font-size:13px}\n"
    "details,footer{margin-top:24px}summary{cursor:pointer;font-weight:600}\n</style>\n";

static void write_title(FILE *stream, const char *tag, const char *path) {
    const char *slash = strrchr(path, '/');
    (void)fprintf(stream, "<%s>", tag);
    html_write_text(stream, slash ? slash + 1 : path, MOST_NAME_BYTES);
    (void)fprintf(stream, "</%s>\n", tag);
}

static void write_outcome(FILE *stream, const scene_run *run) {
    const report_page *page = run->page;
    bool has_failed = page->status && page->status != TUMBLE_INTERRUPTED;
    (void)fprintf(stream, "<p id='outcome' class=%s step %" PRIu64 " of %" PRIu64 ", time %.10g.",
                  !page->has_ended ? "'running'><b>Still running</b> when this was written, at"
                  : has_failed     ? "'failed'><b>Failed</b> after"
                  : page->status   ? "'stopped'><b>Stopped</b> at"
                                   : "'finished'><b>Finished</b> at",
                  tumble_steps_taken(run->world), run->scene->steps, tumble_time(run->world));
    if (has_failed) {
        (void)fputs("<br>", stream);
        html_write_text(stream, page->message, MOST_NAME_BYTES);
    } else if (page->status) {
        (void)fputs(" <code>--resume</code> goes on from there.", stream);
    }
    (void)fputs("</p>\n", stream);
}

static void write_notices(FILE *stream, const notice_record *notices) {
    (void)fputs("<ul id='notices'>\n", stream);
    for (int kind = TUMBLE_WARNING; kind >= TUMBLE_NOTE; kind--)
        for (uint32_t i = 0; i < notices->messages[kind].count; i++) {
            (void)fputs(kind == TUMBLE_NOTE ? NOTE_LINE : WARNING_LINE, stream);
            html_write_text(stream, notices->messages[kind].names[i], MOST_NAME_BYTES);
            (void)fputc('\n', stream);
        }
    (void)fprintf(stream, "%s</ul>\n", notices->has_more ? "<li>There were more than these.\n" : "");
}

static void write_count(FILE *stream, const char *what, uint64_t count) {
    if (count)
        (void)fprintf(stream, "<tr><th>%s<td>%" PRIu64 "\n", what, count);
}

static void write_groups(FILE *stream, const tumble_scene *scene) {
    (void)fputs(scene->group_count ? "<tr><th>Groups<td>" : "", stream);
    for (size_t i = 0; i < MIN(scene->group_count, MOST_GROUPS_NAMED); i++) {
        (void)fputs(i ? ", " : "", stream);
        html_write_text(stream, scene->groups[i].name, MOST_NAME_BYTES);
    }
    (void)fputs(scene->group_count > MOST_GROUPS_NAMED ? ", …\n" : "\n", stream);
}

static void write_contents(FILE *stream, const scene_run *run) {
    const tumble_scene *scene = run->scene;
    const tumble_world *world = run->world;
    (void)fputs("<section id='scene'><h2>Scene</h2><table>\n", stream);
    write_count(stream, "Worlds", scene->worlds > 1 ? scene->worlds : 0);
    write_count(stream,
                !scene_has_grains(scene)      ? "Particles"
                : scene->particle_group_count ? "Particles and grains"
                                              : "Grains",
                run_count_members(run));
    write_groups(stream, scene);
    write_count(stream, "Dynamic bodies", run_count_alike(run, tumble_dynamic_body_count(world)));
    write_count(stream, "Walls", run_count_alike(run, tumble_body_count(world) - tumble_dynamic_body_count(world)));
    write_count(stream, "Joints", run_count_alike(run, tumble_joint_count(world)));
    write_count(stream, "Events", scene->event_count);
    if (scene->mutual)
        (void)fprintf(stream, "<tr><th>Mutual gravity<td>G = %g\n", scene->forces.G);
    (void)fprintf(stream, "<tr><th>Time step<td>%.10g\n<tr><th>Precision<td>%s\n</table></section>\n", scene->time_step,
                  scene->precision == TUMBLE_PRECISION_DOUBLE ? "double" : "mixed");
}

tumble_status report_write_page(FILE *stream, const scene_run *run) {
    (void)fputs(head, stream);
    write_title(stream, "title", run->page->scene_name);
    (void)fputs("</head><body>\n", stream);
    write_title(stream, "h1", run->page->scene_name);
    write_outcome(stream, run);
    write_notices(stream, &run->page->notices);
    report_write_pictures(stream, run);
    (void)fputs("<div class='columns'>", stream);
    write_contents(stream, run);
    report_write_speed(stream, run);
    (void)fputs("</div>\n", stream);
    (void)fputs("<div id='plots'>", stream);
    TRY(report_write_plots(stream, run));
    (void)fputs("</div><details><summary>The scene as it was run</summary><pre>", stream);
    html_write_text(stream, run->scene->text, MOST_SCENE_BYTES);
    (void)fprintf(
        stream, "</pre>%s</details>\n<footer>Tumble %s. Values are in the scene's units.</footer></body></html>\n",
        strlen(run->scene->text) > MOST_SCENE_BYTES ? "<p>The rest is in <code>" SCENE_FILE "</code>.</p>" : "",
        tumble_version());
    return TUMBLE_OK;
}
