:- module(wumpus_streams,
          [ prepare_streams/1,          % +OutputPath
            listen/1,                   % +Listening
            has_read_keyboard/0
          ]).

/** <module> What the agent reads and prints

Python redirects the process's standard streams. But on Windows, SWI-Prolog may use another C runtime, which does not
see the redirection. So the agent gets streams that Prolog opened itself. If the agent closes one of them, as a stray
told/0 does, it falls back to the process's standard stream.
*/

:- set_module(base(system)).

:- use_module(snapshot).

:- dynamic sink/2.              % sink(Listening, Stream)

%!  prepare_streams(+OutputPath) is det.
%
%   The agent's input is empty, and what it prints goes to OutputPath.
prepare_streams(OutputPath) :-
    catch(setlocale(ctype, _, 'C.UTF-8'), _, true),     % accents in file names
    set_prolog_flag(encoding, utf8),
    set_prolog_flag(color_term, false),
    prompt(_, ''),
    open_string("", Nothing),
    forall(member(Input, [user_input, Nothing]), set_stream(Input, eof_action(eof_code))),
    set_stream(Nothing, alias(user_input)),
    set_input(Nothing),
    open(OutputPath, append, File),
    open_null_stream(Nowhere),
    set_stream(Nowhere, file_name(nowhere)),            % the snapshot does not list a stream without a name
    forall(member(Output, [user_output, user_error, File, Nowhere]), set_stream(Output, encoding(utf8))),
    % Output is not buffered, so that none is lost when the worker is killed.
    forall(member(Output, [user_output, File]), set_stream(Output, buffer(false))),
    forall(member(Stream, [Nothing, File, Nowhere]), set_stream(Stream, close_on_abort(false))),
    assertz(sink(1, File)),
    assertz(sink(0, Nowhere)),
    listen(1).

%!  listen(+Listening) is det.
%
%   Keep the agent's output from now on if Listening is 1, and discard it if Listening is 0.
listen(Listening) :-
    (   sink(Listening, Stream), is_stream(Stream) -> true ; stream_property(Stream, file_no(1)) ),
    !,
    set_stream(Stream, alias(user_output)),
    set_stream(Stream, alias(user_error)),
    set_output(Stream),
    keep_output.
listen(_).

%!  has_read_keyboard is semidet.
has_read_keyboard :- \+ stream_property(user_input, end_of_stream(not)).
