:- module(wumpus_models,
          [ models/1,                   % -Models
            models/3,                   % +Focus, +Most, -Models
            few_doubts/0,
            open_causes/1,              % -Causes
            safe_in_every_model/1,      % -Squares
            pits_explained/4,           % +Causes, +Supposed, -Pits, -Clear
            pit_odds/3,                 % +Model, +Square, -Odds
            death_odds/3,               % +Model, +Square, -Odds
            on_board/2,                 % +Model, +Square
            after_shot/4                % +Models, +Target, -Hit, -Missed
          ]).

/** <module> Model checking: all the ways that the cave could be

The rules of kb.pl look at one percept at a time. But a square may be safe only because the pits are all needed
elsewhere. So, as in the textbook's chapter 7: list the models of the knowledge base, and call a square safe if it
is safe in every one. As in its chapter 12, each model has a probability, and the squares that no percept says anything
about are summed over, not listed.

    model(Chance, Board, Wumpus, Pits, Clear, Density)

  | Board   | where the cave lies; see boards.pl                                     |
  | Wumpus  | the living wumpus's square; or `none` if it is dead, or not smelt yet; |
  |         | or among(Pairs), if the cave has several. Pairs has Square-Odds for    |
  |         | each frontier square that may hold one, and the odds are estimates     |
  | Pits    | the frontier squares with the pits that explain the breezes            |
  | Clear   | the frontier squares that have no pit                                  |
  | Density | the odds of a pit on any other untried square                          |

No cave fits two models, and the true cave fits one. The chances are estimates, and chances.pl has the exact ones.
*/

:- set_prolog_flag(optimise, true).

:- use_module(boards).
:- use_module(constants).
:- use_module(grid).
:- use_module(kb).
:- use_module(noticed, [hit/2]).

%!  safe_in_every_model(-Squares) is semidet.
%
%   Squares are the frontier squares that kill in no model, and are on the board in some model. Fails if there are none.
%   The search for a square stops at the first model in which the square kills, so most models are never made.
safe_in_every_model(Squares) :-
    findall(Square, may_be_proved(Square), Hopeful),
    Hopeful \== [],
    evidence(Evidence),
    include(safe_given(Evidence), Hopeful, Squares),
    Squares \== [].

% Each breeze needs only one pit. If there are more pits than breezes, a spare pit may lie on any square that no_pit/1
% does not rule out, so no other square can be proved safe.
may_be_proved(Square) :-
    (   game_rule(pits, Pits), aggregate_all(count, breeze(_), Breezes), Pits =< Breezes
    ->  frontier(Square)
    ;   frontier(Square), no_pit(Square)
    ).

safe_given(Evidence, Square) :-
    \+ ( model(Evidence, Square, _-Model), death_odds(Model, Square, Odds), Odds > 0 ),
    \+ \+ model(Evidence, Square, _).

%!  pit_odds(+Model, +Square, -Odds) is det.
%!  death_odds(+Model, +Square, -Odds) is det.
%
%   In this model, the chance of a pit on an untried Square, and the chance that a step onto it kills.
pit_odds(model(_, board(Box, _, _, _, _), _, Pits, Clear, Density), Square, Odds) :-
    (   \+ inside(Box, Square) -> Odds = 0
    ;   memberchk(Square, Pits) -> Odds = 1
    ;   memberchk(Square, Clear) -> Odds = 0
    ;   Odds = Density
    ).

death_odds(Model, Square, Odds) :-
    arg(3, Model, Wumpus),
    (   Wumpus == Square -> Odds = 1
    ;   Wumpus = among(Pairs), memberchk(Square-Eaten, Pairs), on_board(Model, Square)
    ->  pit_odds(Model, Square, Pit), Odds is Pit + (1 - Pit) * Eaten
    ;   pit_odds(Model, Square, Odds)
    ).

%!  on_board(+Model, +Square) is semidet.
on_board(model(_, board(Box, _, _, _, _), _, _, _, _), Square) :-
    inside(Box, Square).

%!  after_shot(+Models, +Target, -Hit, -Missed) is det.
%
%   Hit has the models that a scream would leave, with the wumpus gone. Missed has the models that silence would leave.
after_shot([], _, [], []).
after_shot([Model|Models], Target, Hit, Missed) :-
    (   Model = model(Chance, Board, Target, Pits, Clear, Density)
    ->  Hit = [model(Chance, Board, none, Pits, Clear, Density)|MoreHit], Missed = MoreMissed
    ;   Model = model(Chance, Board, among(Pairs), Pits, Clear, Density), on_board(Model, Target),
        selectchk(Target-Odds, Pairs, Others)
    ->  IfHit is Chance * Odds, IfMissed is Chance - IfHit,
        Hit = [model(IfHit, Board, among(Others), Pits, Clear, Density)|MoreHit],
        Missed = [model(IfMissed, Board, among(Others), Pits, Clear, Density)|MoreMissed]
    ;   Hit = MoreHit, Missed = [Model|MoreMissed]
    ),
    after_shot(Models, Target, MoreHit, MoreMissed).


                 /*******************************
                 *      LISTING THE MODELS      *
                 *******************************/

%!  models(-Models) is det.
%!  models(+Focus, +Most, -Models) is det.
%
%   On a large board, only the Most breezes nearest to the square Focus are explained. Ignoring a breeze only
%   admits more models, so a square that is safe in all of them is still proved safe.
%   By default the focus is on the wumpus, or else on the agent.
models(Models) :-
    evidence(Evidence),
    all_models(Evidence, Models).

models(Focus, Most, Models) :-
    evidence(Focus, Most, Evidence),
    all_models(Evidence, Models).

all_models(Evidence, Models) :-
    findall(Weighed, model(Evidence, anywhere, Weighed), All),
    normalised(All, Models).

% Evidence has the choices that make up a model: the boards, the explanations of the breezes, the wumpus's places.
evidence(Evidence) :-
    limit(breezes, Most),
    evidence(default, Most, Evidence).

evidence(Focus0, Most, evidence(Boards, Explanations, Wumpuses, Prior, Share)) :-
    findall(Square, frontier(Square), Frontier),
    include(no_pit, Frontier, Clear),
    wumpus_places(Wumpuses),
    (   Focus0 \== default -> Focus = Focus0 ; Wumpuses = [[X, Y]|_] -> Focus = [X, Y] ; at(Focus) ),
    doubts(Proved, Doubts),
    (   few_pits_left(Proved) -> Breezes = Doubts ; nearest(Focus, Most, Doubts, Breezes) ),
    maplist(wumpus_kb:pit_suspects, Breezes, Causes),
    pit_prior(Prior),
    findall(Pits-NoPits, explanation(Causes, Prior, Proved, Clear, Pits, NoPits), Explanations),
    boards(Frontier, Boards),
    game_rule(pits_share, Share).

%!  few_doubts is semidet.
%
%   There are so few unexplained breezes that models/1 explains every one of them.
few_doubts :-
    doubts(Proved, Doubts),
    (   few_pits_left(Proved) -> true ; length(Doubts, Count), limit(breezes, Most), Count =< Most ).

% Doubts are the breezes that no proved pit explains.
doubts(Proved, Doubts) :-
    wumpus_kb:proved_pits(Proved),
    findall(Breeze, unexplained(Proved, Breeze), Doubts).

unexplained(Pits, Breeze) :-
    breeze(Breeze),
    \+ ( ahead(Breeze, _, Next), memberchk(Next, Pits) ).

few_pits_left(Proved) :-
    game_rule(pits, Pits),
    length(Proved, Found),
    limit(breezes_near, Few),
    Pits - Found =< Few.

pit_prior(Prior) :-
    (   game_rule(pits, Count) -> Prior = count(Count)
    ;   game_rule(pit_odds, Told) -> Odds is min(0.999, max(0.001, Told)), Prior = odds(Odds)
    ;   fitted(pit_odds, Odds), Prior = odds(Odds)
    ).

%!  open_causes(-Causes) is det.
%
%   Causes has a list of suspects for each breeze that no proved pit explains.
open_causes(Causes) :- doubts(_, Doubts), maplist(wumpus_kb:pit_suspects, Doubts, Causes).

%!  pits_explained(+Causes, +Supposed, -Pits, -Clear) is nondet.
%
%   Pits has the proved pits, the squares of Supposed, and a member of each list in Causes. The squares of Clear have no
%   pit. No cave fits two answers.
pits_explained(Causes, Supposed, Pits, Clear) :-
    findall(Square, ( frontier(Square), no_pit(Square) ), Clear0),
    wumpus_kb:proved_pits(Proved),
    pit_prior(Prior),
    append(Supposed, Proved, Pits0),
    explanation(Causes, Prior, Pits0, Clear0, Pits, Clear).

% Each breeze needs a pit among its suspects. Either the first suspect has a pit, or it has none and the second suspect
% has one, and so on.
explanation([], _, Pits, Clear, Pits, Clear).
explanation([Suspects|Causes], Prior, Pits0, Clear0, Pits, Clear) :-
    (   member(Suspect, Suspects), memberchk(Suspect, Pits0)
    ->  explanation(Causes, Prior, Pits0, Clear0, Pits, Clear)
    ;   \+ ( Prior = count(Count), length(Pits0, Count) ),
        subtract(Suspects, Clear0, Open),
        append(Passed, [Pit|_], Open),
        append(Passed, Clear0, Clear1),
        explanation(Causes, Prior, [Pit|Pits0], Clear1, Pits, Clear)
    ).

wumpus_places(Places) :-
    (   game_rule(wumpuses, Wumpuses), Wumpuses > 1
    ->  wumpus_kb:wumpus_suspects(Suspects),
        aggregate_all(count, hit(_, _), Dead),
        untried_within_limits(Untried),
        Density is min(0.9, (Wumpuses - Dead) / max(1.0, Untried)),
        maplist(wumpus_odds(Density), Suspects, Pairs),
        Places = [among(Pairs)]
    ;   scream -> Places = [dead]
    ;   stench(_) -> wumpus_kb:wumpus_suspects(Places)
    ;   game_rule(wumpuses, 0) -> Places = [dead]
    ;   Places = [far]
    ).

% The fewer suspects a stench has, the likelier each of them is, unless a wumpus that was shot may be the cause.
wumpus_odds(Density, Square, Square-Odds) :-
    aggregate_all(max(Each), ( Each = Density ; odds_by_stench(Density, Square, Each) ), Odds).

odds_by_stench(Density, Square, Odds) :-
    adjacent(Square, Stench),
    stench(Stench),
    \+ ( hit(_, Body), ( Body == Stench ; adjacent(Body, Stench) ) ),
    aggregate_all(count, wumpus_kb:may_be_wumpus(Stench, _), Suspects),
    Odds is min(1, Density / (1 - (1 - Density) ** Suspects)).

% Make a model whose board contains Square. If Square is `anywhere`, any board will do. Log is the logarithm of the
% model's weight, since on a large board the weight itself is too large for a float.
model(evidence(Boards, Explanations, Wumpuses, Prior, Share), Square,
      Log-model(_, Board, Wumpus, Pits, Clear, Density)) :-
    member(Board, Boards),
    Board = board(Box, BoardLog, Untried, _, _),
    (   Square == anywhere -> true ; inside(Box, Square) ),
    member(Pits-Clear0, Explanations),
    length(Pits, Named),
    count_inside(Box, Pits, Named),
    member(Place, Wumpuses),
    wumpus_place(Place, Board, Wumpus, Ways),
    lair(Share, Place, Pits, Clear0, Clear, Others, Lairs),
    count_inside(Box, Others, Cleared),
    Open is Untried - Named - Cleared - Lairs,
    pit_weight(Prior, Named, Cleared, Open, PitLog, Density),
    Log is BoardLog + PitLog + log(Ways).

% Ways counts the squares that the wumpus may be on. A dead wumpus lies on the board too, and a wumpus that has
% not been smelt is beyond the frontier.
wumpus_place(dead, board(Box, _, _, _, _), none, 1) :-
    \+ ( hit(From, Body), stench(From), \+ inside(Box, Body) ).
wumpus_place(among(Pairs), _, among(Pairs), 1).
wumpus_place(far, board(_, _, _, Far, _), none, Far) :- Far > 0.
wumpus_place([X, Y], board(Box, _, _, _, _), [X, Y], 1) :- inside(Box, [X, Y]).

% If a pit may not share a square with the wumpus, the wumpus's square has no pit. Lairs counts that square: it is 1 or 0.
% Clear has all the squares without a pit, and Others has them without the wumpus's square, so that none counts twice.
lair(Share, Place, Pits, Clear0, Clear, Others, Lairs) :-
    (   ( Share == true ; Place == dead ; Place = among(_) )
    ->  Clear = Clear0, Others = Clear0, Lairs = 0
    ;   \+ memberchk(Place, Pits),
        delete(Clear0, Place, Others), Clear = [Place|Others], Lairs = 1
    ).

% Named is the number of squares with a pit, Cleared the number without one, and Open the number left to chance.
pit_weight(count(Count), Named, _, Open, Log, Density) :-
    Left is Count - Named,
    Left >= 0,
    Left =< Open,
    log_choose(Open, Left, Log),
    Density is Left / max(1.0, Open).
pit_weight(odds(Odds), Named, Cleared, _, Log, Odds) :-
    Log is Named * log(Odds) + Cleared * log(1 - Odds).

% Give the models their chances, which add up to 1.
normalised(Weighed, Models) :-
    pairs_keys_values(Weighed, Logs, Models),
    (   max_list(Logs, Largest)
    ->  foldl(add_weight(Largest), Logs, 0, Total),
        Scale is Largest + log(Total),
        maplist(set_chance(Scale), Logs, Models)
    ;   true
    ).

add_weight(Scale, Log, Total0, Total) :- Total is Total0 + exp(Log - Scale).

set_chance(Scale, Log, model(Chance, _, _, _, _, _)) :- Chance is exp(Log - Scale).
