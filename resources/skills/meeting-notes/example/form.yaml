notes: Planning meeting.txt
