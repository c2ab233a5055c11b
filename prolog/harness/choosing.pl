:- module(wumpus_choosing,
          [ follow_copies/2,            % !Node, ?Action
            chooser/2,                  % +Node, -Chooser
            descendant/2                % +Node, -Descendant
          ]).

/** <module> Which goal of a proof chose the action

interpreter.pl describes the nodes of a proof. The binder is the goal at which the action variable got its value.
*/

:- set_module(base(system)).

:- use_module(introspection).

%!  follow_copies(!Node, ?Action) is det.
%
%   If the binder only copied the action, as `Action = Choice` does, also mark the earlier goal that produced the value.
%   If several earlier goals produced that same value, none of them is marked.
follow_copies(Node, Action) :-
    (   nonvar(Action), path_to_binder(Node, [], Path), is_copy(Path, Action), source(Path, Action, Source)
    ->  mark(Source, Action)
    ;   true
    ).

% Path leads from the binder up to the root, and each of its elements is Node-EarlierSiblings.
path_to_binder(Node, Above, Path) :- path_to_binder(Node, [], Above, Path).

path_to_binder(Node, Earlier, Above, Path) :-
    Node = node(_, _, Binds, Children),
    (   Binds == true
    ->  Path = [Node-Earlier|Above]
    ;   append(Before, [Child|_], Children), path_to_binder(Child, Before, [Node-Earlier|Above], Path)
    ).

is_copy([node(_ = _, library, _, _)-_, Parent-_|_], Action) :- \+ spells_out(Parent, Action).
is_copy([Node-_|_], Action) :-
    Node = node(_, clause(Clause), _, _),
    clause(Head, _, Clause),
    \+ ground(Head),
    \+ spells_out(Node, Action).

spells_out(node(_, clause(Clause), _, _), Action) :- clause(Head, Body, Clause), has_part(Head-Body, Action).

source([_-Earlier|Above], Action, Source) :-
    include(gave(Action), Earlier, Givers),
    (   Givers == []
    ->  Above = [_, Caller-_|_], \+ spells_out(Caller, Action), source(Above, Action, Source)
    ;   Givers = [Source]
    ).

gave(Action, node(Goal, _, free(Arguments), _)) :-
    Goal \= (_ = _),
    once(( member(Argument, Arguments), Argument == Action )).

mark(Node, Action) :-
    (   \+ spells_out(Node, Action), Node = node(_, clause(_), _, Children), include(gave(Action), Children, [Source])
    ->  mark(Source, Action)
    ;   setarg(3, Node, true)
    ).

%!  chooser(+Node, -Chooser) is semidet.
%
%   Chooser is the first goal, at Node or below, that gave the action its value.
chooser(Node, Chooser) :- once(( descendant(Node, Chooser), arg(3, Chooser, true) )).

%!  descendant(+Node, -Descendant) is multi.
descendant(Node, Node).
descendant(node(_, _, _, Children), Node) :- member(Child, Children), descendant(Child, Node).
