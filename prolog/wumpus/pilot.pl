:- module(wumpus_pilot,
          [ start_game/0,
            next_action/3,              % :Choose, +Percepts, -Action
            place/3                     % +Knowledge, +Square, -Place
          ]).

/** <module> From an agent's aims to single actions

An agent says only what it wants next, and why. The pilot plans the route, follows it one action at a time,
prints the reason, and keeps the knowledge up to date. An aim is one of:

  | take(Why)           | pick up the gold                             |
  | enter(Squares, Why) | step onto whichever of Squares is closest    |
  | shoot(Square, Why)  | fire at Square from next to it               |
  | leave(Why)          | walk home, and climb out                     |

Why is text. Only the last action of a plan can bring news, since the others stay on visited squares.
*/

:- set_prolog_flag(optimise, true).

:- use_module(grid).
:- use_module(knowledge).
:- use_module(routes).
:- use_module(sets).

:- meta_predicate next_action(2, +, -).

:- dynamic
    knows/1,                    % knows(Knowledge), as it was when the plan was made
    course/5.                   % course(Grid, Square, Facing, [LastAction|Planned], Reason), before LastAction

%!  start_game is det.
start_game :-
    retractall(knows(_)),
    retractall(course(_, _, _, _, _)),
    first_knowledge(Knowledge),
    _{grid:Grid, here:Here, facing:Facing} :< Knowledge,
    assertz(knows(Knowledge)),
    assertz(course(Grid, Here, Facing, [start], '')).

%!  next_action(:Choose, +Percepts, -Action) is det.
%
%   Whenever a plan has run out, the first answer of call(Choose, Knowledge, Aim) gives the next one.
next_action(Choose, Percepts, Action) :-
    retract(course(Grid0, Square0, Facing0, [Last|Planned], Reason0)),
    !,
    (   Planned = [Action|_]
    ->  after(Last, Grid0, Square0, Facing0, Square, Facing),
        assertz(course(Grid0, Square, Facing, Planned, Reason0)),
        writeln(Reason0)
    ;   update_knowledge(Last, Percepts, Square0, Facing0, Knowledge),
        call(Choose, Knowledge, Aim),
        plan(Aim, Knowledge, [Action|Later], Reason)
    ->  _{grid:Grid, here:Square, facing:Facing} :< Knowledge,
        assertz(course(Grid, Square, Facing, [Action|Later], Reason)),
        writeln(Reason)
    ).

after(forward, Grid, Square0, Facing, Square, Facing) :- ahead(Grid, Square0, Facing, Square).
after(left, _, Square, Facing0, Square, Facing) :- left_of(Facing0, Facing).
after(right, _, Square, Facing0, Square, Facing) :- right_of(Facing0, Facing).

update_knowledge(Last, Percepts, Square, Facing, Knowledge) :-
    retract(knows(Knowledge0)),
    !,
    put_dict(_{here:Square, facing:Facing}, Knowledge0, Knowledge1),
    learn(Last, Percepts, Knowledge1, Knowledge),
    assertz(knows(Knowledge)).

plan(take(Why), _, [take], Reason) :-
    string_concat("Taking the gold: ", Why, Reason).
plan(enter(Squares, Why), Knowledge, Actions, Reason) :-
    route_to_face(Knowledge, Squares, [forward], Target, Actions),
    reason("Going to ", Knowledge, Target, Why, Reason).
plan(shoot(Square, Why), Knowledge, Actions, Reason) :-
    Targets are only(Square),
    route_to_face(Knowledge, Targets, [fire], Square, Actions),
    reason("Shooting at ", Knowledge, Square, Why, Reason).
plan(leave(Why), Knowledge, Actions, Reason) :-
    _{grid:Grid, here:Here} :< Knowledge,
    home(Grid, Home),
    Targets are only(Home),
    (   Here == Home -> Actions = [climb] ; route_to_face(Knowledge, Targets, [forward, climb], _, Actions) ),
    string_concat("Leaving: ", Why, Reason).

reason(Doing, Knowledge, Square, Why, Reason) :-
    place(Knowledge, Square, Place),
    (   Place = home+(X, Y) -> Open = 'home+(' ; Place = (X, Y), Open = '(' ),
    atomics_to_string([Doing, Open, X, ', ', Y, '): ', Why], Reason).

%!  place(+Knowledge, +Square, -Place) is det.
%
%   Place is (X, Y) from (1, 1) where home is the corner, and else home+(X, Y).
place(Knowledge, Square, Place) :-
    get_dict(grid, Knowledge, Grid),
    square_name(Grid, Square, Place).


                 /*******************************
                 *    AS THE VIEWER SHOWS IT    *
                 *******************************/

:- multifile wumpus_facts:readable_facts/2.

wumpus_facts:readable_facts(wumpus_pilot:course(Grid, Square, Facing, Plan, _), [At, facing(Facing), plan(Plan)]) :-
    fact_about(at, Grid, Square, At).
wumpus_facts:readable_facts(wumpus_pilot:knows(Knowledge), [arrow(Arrow), gold(Gold), wumpus(Life)|Facts]) :-
    _{grid:Grid, arrow:Arrow, gold:Gold, wumpus:Wumpus} :< Knowledge,
    functor(Wumpus, Life, _),
    findall(Fact,
            ( named_squares(Name, Knowledge, Squares), square_of(Squares, Square), fact_about(Name, Grid, Square, Fact) ),
            Facts).

named_squares(Name, Knowledge, Squares) :-
    member(Name, [visited, blocked, breezy, smelly, missed]),
    get_dict(Name, Knowledge, Squares).
named_squares(safe, Knowledge, Squares) :- safe_frontier(Knowledge, Squares).
named_squares(pit, Knowledge, Squares) :- certain_pits(Knowledge, Squares).
named_squares(wumpus_suspect, Knowledge, Squares) :- wumpus_suspects(Knowledge, Squares).

fact_about(Name, Grid, Square, Fact) :-
    square_name(Grid, Square, Place),
    (   Place = (X, Y) -> Fact =.. [Name, X, Y] ; Fact =.. [Name, Place] ).
