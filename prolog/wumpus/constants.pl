:- module(wumpus_constants,
          [ fitted/2,                   % ?Name, ?Value
            limit/2                     % ?Name, ?Most
          ]).

/** <module> The numbers that do not follow from the rules

No proof depends on them. They decide which gambles are taken, and how long the agent thinks.
*/

%!  fitted(?Name, ?Value) is nondet.
%
%   These values are guesses. They were fitted to the exact scores of both presets, blind and not. The two values for
%   an unusual cave were fitted to blind games in 8x8 caves.

% Gamble only if the expected gain is over this share of the expected loss.
fitted(margin, 0.1).
% With pit odds of `usual_odds`, each square of a region makes it this much harder to explore the whole region.
fitted(closing, 0.1).
fitted(usual_odds, 0.2).
% Past a square with a breeze, the agent reaches this share of what it would reach past a square without a breeze.
fitted(past_breeze, 0.35).
% A square that a shot proves safe is worth this many actions. A hit is worth more, because the wumpus is then dead.
fitted(opening_by_hit, 400).
fitted(opening_by_miss, 300).
% If the agent is not told the odds of a pit or of a wall on a square, it supposes these.
fitted(pit_odds, 0.14).
fitted(wall_odds, 0.05).
% If the agent is not told the size, it weighs three guesses (see boards.pl). A small cave has the usual side, or ends
% with the visited squares. A larger cave has some unseen rows, and as many unseen columns. The last guess is any cave.
fitted(usual_side, 4).
fitted(small_cave(usual), 0.6).
fitted(small_cave(unusual), 0.01).
fitted(larger_cave, 0.4).
fitted(unseen_rows(usual), 4).
fitted(unseen_rows(unusual), 12).
fitted(any_cave, 0.001).
% The odds that a larger cave ends just where the agent has bumped.
fitted(edge_odds, 0.2).

%!  limit(?Name, ?Most) is nondet.
%
%   In a large cave, one decision looks at no more than Most things of this kind.
limit(boards, 36).
limit(breezes, 6).              % breezes that are explained together, for all squares
limit(breezes_near, 4).         % breezes that are explained for each square, if there are too many to explain together
limit(inferences, 500_000).     % for one answer of pit_chance/2
limit(gambles, 16).
limit(region, 64).              % squares; a larger region counts as the whole cave
