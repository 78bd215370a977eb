#include "hydro/deck.h"
#include "common/files.h"

#define MESH "meshtype rect\nmeshparams 4\n"

static deck accepted(const char *text) {
    deck out;
    char error[TEXT_ERROR_SIZE];
    write_text("deck", text);
    if (!deck_read("deck", &out, error)) fail_msg("%s", error);
    return out;
}

static void defaults_depend_on_the_mesh(void **state) {
    (void)state;
    deck rect = accepted(MESH), pie = accepted("meshparams 3 5\nmeshtype pie");
    assert_true(rect.mesh.zones[Y] == 4 && rect.mesh.extent[X] == 1 && rect.mesh.extent[Y] == 1);
    assert_true(pie.mesh.zones[Y] == 5 && pie.mesh.extent[X] == 90 && pie.mesh.extent[Y] == 1);
    assert_true(rect.courant == 0.6 && rect.gas.gamma == 5.0 / 3 && rect.stop_cycle == 999999);
}

static void a_deck_reads_the_same_however_it_was_typed(void **state) {
    (void)state;
    deck clean = accepted("meshtype hex\nmeshparams 4 6 1.5 2\nbcx 0 1.5\ndtinit 0.01\n");
    deck typed = accepted("\xEF\xBB\xBF# a title\r\n\r\n  DTINIT\t1.e-2  # short\r\nwritexy 1\r\n"
                          "bcx +0 15e-1\r\nMeshType HEX \r\nmeshparams 4 6 1.50 2.");
    assert_null(deck_difference(&clean, &typed));
    assert_true(typed.first_step == 0.01 && typed.walls[X].count == 2);
}

static void decks_differ_by_what_shapes_the_problem(void **state) {
    (void)state;
    deck plain = accepted(MESH), longer = accepted(MESH "cstop 5\ntstop 7");
    deck taller = accepted("meshtype rect\nmeshparams 4 4 1 2"), walled = accepted(MESH "bcy 0");
    assert_null(deck_difference(&plain, &longer));
    assert_string_equal(deck_difference(&plain, &taller), "meshparams");
    assert_string_equal(deck_difference(&plain, &walled), "bcy");
}

static void a_bad_deck_gets_its_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "deck: the deck has no meshtype line"},
        {"meshtype pie", "deck: the deck has no meshparams line"},
        {"\nmeshtype round", "deck:2: meshtype must be rect, pie or hex, not 'round'"},
        {MESH "clf 0.5", "deck:3: unknown key 'clf'"},
        {MESH "cfl 0.5\ncfl 0.4", "deck:4: cfl was already given on line 3"},
        {MESH "cfl", "deck:3: cfl is missing"},
        {MESH "cfl 0,5", "deck:3: cfl '0,5' is not a number"},
        {MESH "cfl 0.5 0.6", "deck:3: unexpected '0.6'"},
        {MESH "dtinit 0", "deck:3: dtinit must be positive"},
        {MESH "tstop nan", "deck:3: tstop is not finite"},
        {MESH "gamma 0.5", "deck:3: gamma must be 1 or more"},
        {MESH "cstop 1.5", "deck:3: cstop '1.5' is not a whole number"},
        {MESH "subregion 0 1 0", "deck:3: subregion: y1 is missing"},
        {MESH "subregion 2 1 0 1", "deck:3: subregion: x1 must be 2 or more"},
        {MESH "bcx 1 2 3 4 5 6 7 8 9 1 2 3 4 5 6 7 8", "deck:3: bcx has more than the limit of 16"},
        {"meshparams 0", "deck:1: meshparams: nzx 0 is out of range"},
        {"meshparams 4 99999999999999999999",
         "deck:1: meshparams: nzy 99999999999999999999 is out"},
        {"meshparams 4000000 4000000", "deck:1: meshparams asks for 16000000000000 zones"},
        {"meshparams 4 4 -1", "deck:1: meshparams: lenx must be positive"},
        {"meshparams 1 4\nmeshtype hex", "deck:1: a hex mesh needs 2 or more zones each way"},
        {"meshtype pie\nmeshparams 4 4 180", "deck:2: a pie of 180 degrees crosses the axis"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        deck out;
        char error[TEXT_ERROR_SIZE];
        write_text("deck", cases[i][0]);
        assert_false(deck_read("deck", &out, error));
        assert_contains(error, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_depend_on_the_mesh),
        cmocka_unit_test(a_deck_reads_the_same_however_it_was_typed),
        cmocka_unit_test(decks_differ_by_what_shapes_the_problem),
        cmocka_unit_test(a_bad_deck_gets_its_line_and_cause),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
